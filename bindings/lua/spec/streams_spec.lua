local support = require("spec.support")
local weft = require("weft")
local ok, fails, http = support.ok, support.fails, support.http

describe("a WebSocket", function()
  it("sends while another task receives, and closes", function()
    local socket = ok(support.client():websocket((http:gsub("^http", "ws")) .. "/socket"))
    assert.equal(101, socket.response.status)
    local receiver = weft.spawn(function()
      return { socket:receive() }, { socket:receive() }, { socket:receive() }
    end)
    ok(socket:send("hi"))
    ok(socket:send("\255", "binary"))
    fails("invalid", socket:send("\255"))
    ok(socket:close(4000, "bye"))
    assert.same({ { "hi", "text" }, { "\255", "binary" }, {} }, { receiver:join() })
    assert.same({ 4000, "bye" }, { socket:close_code() })
  end)

  it("is canceled with its task", function()
    local socket = ok(support.client():websocket(http .. "/socket"))
    local receiver = weft.spawn(socket.receive, socket)
    receiver:cancel()
    fails("canceled", receiver:join())
  end)

  it("iterates until it fails at a limit or an unanswered ping", function()
    local socket, seen = ok(support.client():websocket(http .. "/socket", { max_message_bytes = 2 })), {}
    ok(socket:send("ab"))
    local _, err = pcall(function()
      for message in socket:messages() do
        seen[#seen + 1] = message
        socket:send("long")
      end
    end)
    assert.same({ { "ab" }, "limit" }, { seen, err.kind })
    fails("timeout", ok(support.client({ ping_interval = 0.001 }):websocket(http .. "/socket")):receive())
  end)

  it("offers compression unless told not to", function()
    for _, offer in ipairs({ true, false }) do
      local _, _, response = support.client():websocket(http .. "/echo", { compression = offer })
      assert.equal(offer, response.headers["got-sec-websocket-extensions"] ~= nil)
    end
  end)

  it("gives the response that refused it", function()
    local socket, err, response = support.client():websocket(http .. "/nothing")
    assert.equal(404, fails("protocol", socket, err).code)
    collectgarbage()
    assert.same({ "7", "missing" }, { response.headers["content-length"], (response:text()) })
  end)
end)

describe("an event source", function()
  it("gives events until the stream ends", function()
    local seen = {}
    for event in ok(support.client():event_source(http .. "/events")):events() do
      seen[#seen + 1] = { event.type, event.data, event.id, event.retry }
    end
    assert.same({ { "message", "one", "1", 1.5 }, { "tick", "two", "1", 1.5 } }, seen)
  end)

  it("reconnects with the last ID", function()
    local events = ok(support.client():event_source(http .. "/resumed", { reconnect = true }))
    assert.same({ "1", "2", {} }, { ok(events:receive()).data, ok(events:receive()).data, { events:receive() } })
  end)

  it("ends at a limit or a close", function()
    local function open(page, options)
      return ok(support.client():event_source(http .. page, options))
    end
    fails("limit", open("/events", { max_event_bytes = 1 }):receive())
    fails("timeout", open("/silent", { idle_timeout = 0.001 }):receive())
    local events = open("/silent")
    local receiver = weft.spawn(events.receive, events)
    events:close()
    fails("canceled", receiver:join())
  end)

  it("gives the response that refused it", function()
    local events, err, response = support.client():event_source(http .. "/bytes?1000000")
    fails("protocol", events, err)
    collectgarbage()
    assert.same({ "1000000", 1000000 }, { response.headers["content-length"], #ok(response:text()) })
  end)
end)

describe("a call", function()
  it("that is upgraded talks both ways", function()
    local client = support.client()
    local pipe, headers = ok(client:pipe()), { connection = "upgrade", upgrade = "echo" }
    local options = { upgrade = true, any_body = true, headers = headers, body = pipe, stream = true }
    local response = ok(client:get(http .. "/upgrade", options))
    for _, letter in ipairs({ "a", "b" }) do
      ok(pipe:write(letter))
      assert.equal(letter, response:read())
    end
    response:close()
  end)

  it("that is duplex needs HTTP/2", function()
    local client, options = support.client({ ca_file = support.ca }), { duplex = true, body = "both" }
    assert.equal("both", ok(client:post(support.https .. "/hello", options)).body)
    fails("protocol", client:post(http .. "/echo", options))
  end)
end)
