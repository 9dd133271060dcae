local core = require("weft.core")
local support = require("spec.support")
local weft = require("weft")
local ok, http = support.ok, support.http

local function collect()
  for _ = 1, 3 do
    collectgarbage()
  end
end

describe("the collector", function()
  it("may take a client before its response is read", function()
    local response = ok(support.client():get(http .. "/bytes?2000000", { stream = true }))
    collect()
    assert.equal(2000000, #ok(response:text()))
  end)

  it("leaves the hooks of a call in flight", function()
    local function collecting(chain)
      collect()
      return chain:proceed()
    end
    local function derived()
      return ok(support.client({ interceptors = { collecting, collecting } }):with({ interceptors = { collecting } }))
    end
    local task = weft.spawn(function()
      return derived():post(http .. "/redirect", { body = function(sink) collect() sink:write("a") end })
    end)
    collect()
    assert.equal("a", ok(task:join()).body)
  end)

  it("takes a client whose hook refers to it, and a producer once its request is gone", function()
    local parent, watched = support.client(), setmetatable({}, { __mode = "k" })
    weft.run(function()
      local client, text = nil, "a"
      client = ok(parent:with({ authenticator = function() return client end }))
      local function produce(sink) sink:write(text) end
      watched[client], watched[produce] = true, true
      ok(parent:post(http .. "/echo", { body = produce }))
    end)
    collect()
    ok(parent:get(http .. "/hello"))
    collect()
    assert.is_nil(next(watched))
  end)

  it("frees the connection of a response that was dropped", function()
    local client = support.client()
    weft.run(function()
      local response = ok(client:get(http .. "/bytes?9000000", { stream = true }))
      assert.same({ 1, 200 }, { client:stats().connections, response.status })
    end)
    collect()
    assert.equal(0, client:stats().connections)
  end)

  local large = ("x"):rep(30000)
  local function posting(options)
    return function(client) ok(client:post(http .. "/redirect", options)) end
  end
  for name, use in pairs({
    ["a body"] = posting({ body = large }),
    ["a form"] = posting({ form = { a = large } }),
    ["a header"] = posting({ headers = { a = large } }),
    ["a sink"] = posting({ body = function(sink) return sink:write(large) end }),
    ["a socket"] = function(client)
      local socket = ok(client:websocket(http .. "/socket"))
      ok(socket:send(large))
      socket:cancel()
    end,
    ["an event source"] = function(client) ok(client:event_source(http .. "/events")):close() end,
  }) do
    it("counts what weft keeps for " .. name, function()
      local client = support.client({ follow_redirects = false })
      collectgarbage("stop")
      finally(function() collectgarbage("restart") end)
      local before = collectgarbage("count")
      use(client)
      assert.is_true((collectgarbage("count") - before) * 1024 >= #large)
    end)
  end

  it("counts what weft keeps for the smallest call", function()
    local client, calls = support.client({ follow_redirects = false }), 200
    collectgarbage("stop")
    finally(function() collectgarbage("restart") end)
    local before = collectgarbage("count")
    for _ = 1, calls do
      assert(client:head(http .. "/bytes?0"))
    end
    assert.is_true((collectgarbage("count") - before) / calls >= 3)
  end)

  it("may finalize in any order, after which use is an error and no crash", function()
    for stride = 1, 10 do
      local cache, jar = ok(weft.cache()), ok(weft.cookie_jar())
      local client = support.client({ cache = cache, cookie_jar = jar })
      local pipe = ok(client:pipe())
      local response = ok(client:get(http .. "/bytes?1000000", { stream = true }))
      local socket = ok(client:websocket(http .. "/socket"))
      local handles = { cache._handle, jar._handle, client._handle, client._engine.queue, pipe._handle, pipe._body,
        response._handle, response._call, response.request._handle, socket._handle, socket.response._handle }
      for i = 1, #handles do
        core.release(handles[i * stride % #handles + 1])
      end
      assert.error_matches(function() client:get(http) end, "client that is finished")
      assert.error_matches(function() response:read() end, "that is finished")
    end
  end)
end)

describe("a program", function()
  for _, name in ipairs({ "closing", "luv" }) do
    it("passes spec/programs/" .. name, function()
      assert.same({ "done\n", 0 }, { support.shell("spec/programs/" .. name .. ".lua") })
    end)
  end

  for _, example in ipairs({ "get", rawget(_G, "jit") and "ffi_get" }) do
    it("examples/" .. example .. " prints a body, or fails", function()
      local command = "examples/" .. example .. ".lua "
      assert.same({ "hello", 0 }, { support.shell(command .. http .. "/hello") })
      for _, url in ipairs({ support.closed, http .. "/cut", http .. "/nothing", "nonsense", "" }) do
        local output, status = support.shell(command .. url)
        assert.matches(example .. ": %a", output)
        assert.equal(1, status)
      end
    end)
  end
end)
