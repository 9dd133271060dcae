local support = require("spec.support")
local weft = require("weft")
local ok, fails, http = support.ok, support.fails, support.http
local echo = http .. "/echo"

describe("a request's body", function()
  it("is bytes, a form or a file", function()
    local response = ok(weft.post(echo, { body = "a\0b", content_type = "a/b" }))
    assert.same({ "a\0b", "a/b" }, { response.body, response.headers["content-type"] })
    assert.equal("a=1&b=x%26y", ok(weft.post(echo, { form = { b = "x&y", a = 1 } })).body)
    assert.equal(support.read_file(support.ca), ok(weft.put(echo, { file = support.ca })).body)
    assert.equal("\31\139", ok(weft.post(echo, { body = "a", gzip = true })).body:sub(1, 2))
  end)

  for _, stream in ipairs({ true, false }) do
    it("is multipart, which can be read back; stream = " .. tostring(stream), function()
      local multipart = { { name = "a", body = "1" }, { name = "b", file = support.ca } }
      local parts = ok(ok(weft.post(echo, { multipart = multipart, stream = stream })):parts())
      assert.equal("1", ok(parts:next()):text())
      local second = ok(parts:next())
      assert.equal('form-data; name="b"; filename="cert"', second.headers["Content-Disposition"])
      assert.equal(support.read_file(support.ca), second:text())
      assert.same({}, { parts:next() })
    end)
  end

  it("is produced again for a redirect, with trailers", function()
    local runs = 0
    local response = ok(weft.post(http .. "/redirect", {
      body = function(sink)
        runs = runs + 1
        ok(sink:write("one "))
        ok(sink:write("two"))
        return sink:finish({ sum = 3 })
      end,
    }))
    assert.same({ 2, "one two", "3" }, { runs, response.body, response.headers["got-sum"] })
  end)

  it("is produced for a client that did not make the request", function()
    local options = { method = "PUT", body = function(sink) sink:write("a") end }
    local request = ok(support.client():new_request(echo, options))
    assert.equal("a", ok(weft.request(request, { call_timeout = 20 })).body)
  end)

  it("fails the call if its producer fails or falls short", function()
    local err = fails("body", weft.post(echo, { body = function() error("no ink") end }))
    assert.matches("no ink", err.message)
    fails("body", weft.post(echo, { body = function() return nil, "no ink" end }))
    fails("body", weft.post(echo, { body = function(sink) sink:write("a") end, length = 2 }))
  end)

  it("holds the writer back while the server does not read", function()
    local client, gate, written = support.client(), support.gate(), 0
    local pipe, piece = ok(client:pipe()), ("x"):rep(2 ^ 20)
    local writer = weft.spawn(function()
      for _ = 1, 48 do
        ok(pipe:write(piece))
        written = written + 1
      end
      return pipe:finish()
    end)
    local sender = weft.spawn(client.post, client, gate.url, { body = pipe })
    gate.reached()
    assert.is_true(written < 48)
    gate.open()
    assert.equal(48 * #piece, tonumber(ok(sender:join()).body))
    assert.is_true(writer:join())
  end)

  it("is another response, streamed through", function()
    local client = support.client({ ca_file = support.ca })
    local download = ok(client:get(http .. "/bytes?1000000", { stream = true }))
    assert.equal(1000000, #ok(client:post(support.https .. "/", { body = download })).body)
  end)
end)

describe("a streamed response", function()
  it("gives pieces as they come", function()
    local gate = support.gate("halves")
    local response = ok(weft.get(gate.url, { stream = true }))
    assert.same({ 11, "first" }, { response:length(), (response:read()) })
    gate.open()
    assert.equal("second", response:read())
    assert.same({}, { response:read() })
  end)

  it("raises from its iterator when cut off", function()
    local response = ok(weft.get(http .. "/cut", { stream = true }))
    local _, err = pcall(function()
      for piece in response:chunks() do
        assert.equal("part", piece)
      end
    end)
    assert.equal("truncated", err.kind)
  end)

  if _VERSION >= "Lua 5.4" then
    it("closes at the end of its scope", function()
      local response = ok(weft.get(http .. "/hello", { stream = true }))
      load("local _ <close> = ...")(response)
      fails("state", response:read())
    end)
  end

  it("has trailers, and a limit", function()
    assert.equal("42", ok(weft.get(http .. "/trailers")):trailers().sum)
    fails("limit", ok(weft.get(http .. "/hello", { stream = true })):text(4))
  end)

  it("is saved whole or not at all", function()
    local path = support.path()
    ok(ok(weft.get(http .. "/bytes?3000000", { stream = true })):save(path))
    fails("truncated", ok(weft.get(http .. "/cut", { stream = true })):save(path))
    assert.equal(3000000, #support.read_file(path))
    ok(ok(weft.get(http .. "/hello")):save(path))
    assert.equal("hello", support.read_file(path))
  end)

  it("takes one reader, and closing it wakes that and frees the connection", function()
    local client, gate = support.client(), support.gate("halves")
    local response = ok(client:get(gate.url, { stream = true }))
    ok(response:read())
    local reader = weft.spawn(response.read, response)
    fails("state", response:read())
    response:close()
    fails("state", reader:join())
    assert.same({ 0, "11" }, { client:stats().running_calls, response.headers["content-length"] })
    gate.open()
  end)
end)
