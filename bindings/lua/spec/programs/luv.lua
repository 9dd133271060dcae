-- The server answers only after luv has run a timer and a TCP exchange, so a blocked loop would fail.
local uv = require("luv")
local weft = require("weft")
require("weft.luv").attach()

local client = weft.client({
  interceptors = { function(chain)
    weft.sleep(0.001)
    return chain:proceed()
  end },
})

local server = uv.new_tcp()
assert(server:bind("127.0.0.1", 0))
assert(server:listen(1, function()
  local peer, timer = uv.new_tcp(), uv.new_timer()
  server:accept(peer)
  server:close()
  peer:read_start(function()
    peer:read_stop()
    peer:write("HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 8\r\n\r\nfrom")
    timer:start(1, 0, function()
      timer:close()
      peer:write(" luv", function()
        peer:close()
      end)
    end)
  end)
end))

local bodies = {}
local sleeper = weft.spawn(weft.sleep, 600)
weft.spawn(function()
  bodies[1] = weft.assert(client:get("http://127.0.0.1:" .. server:getsockname().port)).body
  -- A task may also wait for one of luv's callbacks.
  local thread, timer = coroutine.running(), uv.new_timer()
  timer:start(0, 0, function()
    timer:close()
    assert(coroutine.resume(thread))
  end)
  coroutine.yield()
  bodies[2] = weft.assert(weft.get(os.getenv("WEFT_HTTP") .. "/bytes?3000000")).body
  sleeper:cancel()
end)
uv.run()

assert(bodies[1] == "from luv" and #bodies[2] == 3000000 and sleeper.done)
print("done")
