-- Ends with everything in flight, and with a finalizer that is older than the module and uses it.
local weft, response
local function late()
  pcall(response.read, response)
  print("done")
end
local newproxy = rawget(_G, "newproxy")
local oldest = newproxy and newproxy(true) or setmetatable({}, { __gc = late })
getmetatable(oldest).__gc = late
package.loaded.oldest = oldest

weft = require("weft")
local http = os.getenv("WEFT_HTTP")
local client = weft.client()
response = weft.assert(client:get(http .. "/bytes?9000000", { stream = true }))
local stuck = client:with({ interceptors = { function() weft.sleep(60) end } })
local socket = weft.assert(client:websocket(http .. "/socket"))
weft.spawn(socket.receive, socket)
weft.spawn(stuck.get, stuck, http)
weft.spawn(client.post, client, http .. "/echo", { body = function() weft.sleep(60) end })
weft.assert(client:get(http .. "/hello"))
