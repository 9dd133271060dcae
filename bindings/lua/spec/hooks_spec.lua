local support = require("spec.support")
local weft = require("weft")
local ok, fails, http = support.ok, support.fails, support.http

local function intercepted(interceptor, url)
  return support.client({ interceptors = { interceptor } }):get(url or http .. "/hello")
end

describe("an interceptor", function()
  it("edits the request and the response", function()
    local response = ok(intercepted(function(chain)
      local answer = ok(chain:proceed(chain.request:with({ headers = { trace = "7" } })))
      return answer:with({ status = 202, headers = { seen = answer:header("got-trace"), method = false } })
    end, http .. "/echo"))
    assert.same({ 202, "7" }, { response.status, response.headers.seen, response.headers.method })
  end)

  it("passes on a body that it has read, or rewrites one as it streams", function()
    assert.equal("hello", ok(intercepted(function(chain)
      local response = ok(chain:proceed())
      ok(response:text())
      return response
    end)).body)
    assert.equal("HELLO", ok(intercepted(function(chain)
      local response = ok(chain:proceed())
      return { body = function(sink)
        for piece in response:chunks() do
          ok(sink:write(piece:upper()))
        end
      end }
    end)).body)
  end)

  it("waits, and proceeds again", function()
    local response = ok(intercepted(function(chain)
      fails("connect", chain:proceed())
      weft.sleep(0)
      return chain:proceed(chain.request:with({ url = http .. "/hello" }), { read_timeout = 30 })
    end, support.closed))
    assert.equal("hello", response.body)
  end)

  it("reads the request's body without using it up", function()
    local client = support.client({ interceptors = { function(chain)
      local signature = ok(chain.request:open_body()):text() .. chain.request:body_info().length
      return chain:proceed(chain.request:with({ headers = { signature = signature } }))
    end } })
    local response = ok(client:post(http .. "/echo", { body = "abc" }))
    assert.same({ "abc", "abc3" }, { response.body, response.headers["got-signature"] })
  end)

  it("fails the call by any mistake or error", function()
    assert.matches("oops", fails("hook", intercepted(function() error("oops") end)).message)
    assert.matches("must return a response", fails("hook", intercepted(function() end)).message)
    assert.matches("no option 'staus'", fails("hook", intercepted(function() return { staus = 1 } end)).message)
    fails("forbidden", intercepted(function() return nil, weft.error("forbidden", "not today") end))
    fails("invalid", intercepted(function(chain)
      return chain:proceed(chain.request:with({ headers = { a = "\n\0" } }))
    end))
    local err = fails("connect", intercepted(function(chain) return chain:proceed() end, support.closed))
    assert.equal("errno", err.cause)
  end)

  it("runs once a call, or on the network once an exchange", function()
    local seen = {}
    local function watch(chain)
      seen[#seen + 1] = (chain.route and "network " or "call ") .. chain.request.url:match("%a+$")
      return chain:proceed()
    end
    local parent = support.client({ interceptors = { watch } })
    ok(ok(parent:with({ network_interceptors = { watch } })):get(http .. "/redirect"))
    assert.same({ "call redirect", "network redirect", "network echo" }, seen)
  end)
end)

describe("an authenticator", function()
  it("fetches a token with its own client while every slot is taken", function()
    local client, realms = nil, {}
    client = support.client({ max_calls = 1, authenticator = function(response)
      realms[#realms + 1] = response:challenges()[1]:parameter("realm")
      local token = ok(client:get(http .. "/hello")).body
      return response.request:with({ headers = { authorization = "Bearer " .. token } })
    end })
    local task = weft.spawn(client.get, client, http .. "/private")
    assert.equal("secret", ok(client:get(http .. "/private")).body)
    assert.equal("secret", ok(task:join()).body)
    assert.same({ "vault", "vault" }, realms)
  end)

  it("declines or fails", function()
    assert.equal(401, ok(support.client({ authenticator = function() end }):get(http .. "/private")).status)
    fails("hook", support.client({ authenticator = function() error("locked") end }):get(http .. "/private"))
  end)
end)

describe("the other hooks", function()
  it("resolve names and select proxies", function()
    local url = http:gsub("127.0.0.1", "weft.test") .. "/echo"
    local resolved = support.client({ resolver = function(host) return host == "weft.test" and "127.0.0.1" end })
    assert.equal("/echo", ok(resolved:get(url)).headers.target)
    local proxied = support.client({ proxy_selector = function() return { http } end })
    assert.equal(url, ok(proxied:get(url)).headers.target)
  end)

  it("keep cookies", function()
    local saved
    local client = support.client({ cookie_store = {
      load = function() return { "a=1", "b=2" } end,
      save = function(url, values) saved = { url, values } end,
    } })
    ok(client:get(http .. "/cookie"))
    assert.same({ http .. "/cookie", { "id=7; HttpOnly" } }, saved)
    assert.equal("a=1; b=2", ok(client:get(http .. "/echo")).headers["got-cookie"])
  end)

  it("hear all of a call before it returns", function()
    local kinds = {}
    local client = support.client({ listeners = { function(notice) kinds[#kinds + 1] = notice.kind end } })
    ok(client:get(http .. "/hello"))
    assert.same({ "call_start", "call_end" }, { kinds[1], kinds[#kinds] })
    client:get(support.closed)
    assert.equal("call_failed", kinds[#kinds])
  end)
end)
