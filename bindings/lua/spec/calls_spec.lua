local support = require("spec.support")
local weft = require("weft")
local ok, fails, http = support.ok, support.fails, support.http

describe("a blocking call", function()
  it("gives the status, headers and body", function()
    local response = ok(weft.get(http .. "/hello"))
    assert.same({ 200, "OK", "hello" }, { response.status, response.reason, response.body })
    assert.equal("http/1.1", response.protocol)
    assert.is_nil(rawget(response, "headers"))
    assert.equal("b", response.headers.TWO)
    assert.equal("b", response:header("two"))
    assert.same({ "Two", "a" }, response.header_list[3])
    assert.same({ "text/plain", "utf-8" }, { response:media_type("charset") })
    assert.equal("hello", response:text())
    assert.equal("hello", response:read())
  end)

  it("takes any status for a response", function()
    assert.equal(404, ok(weft.get(http .. "/nothing")).status)
  end)

  it("sends each method", function()
    for _, verb in ipairs({ "get", "head", "delete", "post", "put", "patch" }) do
      assert.equal(verb:upper(), ok(weft[verb](http .. "/echo")).headers.method)
    end
    assert.equal("OPTIONS", ok(weft.request({ method = "OPTIONS", url = http .. "/echo" })).headers.method)
  end)

  it("sends headers in each form, and escapes the query", function()
    local response = ok(weft.get(http .. "/echo?a=1", {
      query = { q = "x&y=z", n = { 1, 2 } },
      headers = { one = 1, many = { "a", "b" }, ["User-Agent"] = false, { "last", "z", sensitive = true } },
      basic_auth = { "ann", "pw" },
    }))
    local got = response.headers
    assert.equal("/echo?a=1&n=1&n=2&q=x%26y%3Dz", got.target)
    assert.same({ "1", "b", "z" }, { got["got-one"], got["got-many"], got["got-last"] })
    assert.is_nil(response:header("got-user-agent"))
    assert.equal("Basic YW5uOnB3", response:header("got-authorization"))
  end)

  it("follows redirects unless told not to, and times each attempt", function()
    local response = ok(weft.get(http .. "/redirect", { tags = { job = "a\0b" } }))
    assert.same({ http .. "/echo", 307, "a\0b" }, { response.url, response.prior.status, response.request:tag("job") })
    local attempts = response:attempts()
    assert.same({ "first", "redirect" }, { attempts[1].reason, attempts[2].reason })
    assert.is_true(attempts[2].response_start >= attempts[1].response_start)
    assert.is_nil(attempts[2].tls_start)
    assert.equal(307, ok(weft.get(http .. "/redirect", { follow_redirects = false })).status)
  end)

  it("sends a request again, with changes", function()
    local client = support.client()
    local request = ok(client:new_request(http .. "/echo", { method = "PUT", body = "a", headers = { x = "1" } }))
    assert.equal("a", ok(client:request(request)).body)
    local response = ok(client:request(request, { headers = { X = "2" }, query = { b = true } }))
    assert.same({ "a", "/echo?b=true" }, { response.body, response.headers.target })
    assert.same({ { "X", "2" } }, response.request.header_list)
  end)

  it("speaks HTTP/2 over verified TLS", function()
    local client = support.client({ ca_file = support.ca, tls_versions = { max = "1.2" } })
    local response = ok(client:get(support.https .. "/hello"))
    assert.same({ "h2", "hello", "1.2" }, { response.protocol, response.body, response.route.tls_version })
    local certificate = response.route.certificates[1]
    assert.equal("CN=weft-test", certificate.subject)
    ok(ok(client:with({ pins = { ["**"] = { certificate.pin } } })):get(support.https .. "/hello"))
    local wrong = "sha256/" .. ("A"):rep(43) .. "="
    fails("pin", ok(client:with({ pins = { ["**"] = { wrong } } })):get(support.https .. "/hello"))
  end)
end)

describe("a failure", function()
  it("says what failed, where, and whether the request was sent", function()
    local err = fails("connect", weft.get(support.closed))
    assert.same({ "connect", "not_sent", "errno" }, { err.phase, err.delivery, err.cause })
    assert.equal("oh: " .. err.message, "oh: " .. err)
    assert.equal(err.message, tostring(err))
    assert.equal("x509", fails("certificate", weft.get(support.https)).cause)
    assert.equal("maybe_processed", fails("truncated", weft.get(http .. "/cut")).delivery)
    local gate = support.gate()
    assert.equal("response_headers", fails("timeout", weft.get(gate.url, { read_timeout = 0.01 })).phase)
    gate.open()
  end)

  it("is returned for bad data", function()
    fails("url", weft.get("ftp://127.0.0.1/"))
    fails("url", weft.get("", { query = { a = 1 } }))
    fails("invalid", weft.get(http, { headers = { a = "b\r\nc: d" } }))
    fails("file", weft.post(http, { file = support.path() }))
    fails("file", weft.client({ ca_file = support.path() }))
    fails("invalid", weft.client({ max_calls = 0 }))
    fails("limit", support.client({ max_response_bytes = 10 }):get(http .. "/bytes?11"))
  end)

  for message, mistake in pairs({
    ["no option 'timeout'"] = { weft.get, http, { timeout = 1 } },
    ["no option 'cafile'"] = { weft.client, { cafile = "x" } },
    ["bad option 'read_timeout': expected seconds"] = { weft.client, { read_timeout = -1 } },
    ["bad option 'insecure_skip_verify': expected a boolean"] = { weft.client, { insecure_skip_verify = "no" } },
    ["bad option 'interceptors': expected a list"] = { weft.client, { interceptors = print } },
    ["bad option 'pins': expected lists by host"] = { weft.client, { pins = { "sha256/x" } } },
    ["expected a cache, got a cookie_jar"] = { weft.client, { cache = weft.cookie_jar() } },
    ["header 'a' must be a string"] = { weft.get, http, { headers = { a = print } } },
    ["only one of body"] = { weft.post, http, { body = "a", form = {} } },
    ["a body must be"] = { weft.post, http, { body = {} } },
    ["expected a table of options"] = { weft.post, http, "text" },
  }) do
    it("is raised for a mistake: " .. message, function()
      local succeeded, err = pcall(mistake[1], mistake[2], mistake[3])
      assert.is_false(succeeded)
      assert.matches(message, err, 1, true)
    end)
  end
end)
