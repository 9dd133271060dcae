local class = require("weft.class")
local core = require("weft.core")
local loop = require("weft.loop")
local request = require("weft.request")
local response = require("weft.response")
local source = require("weft.source")

---@class weft.WebSocketOptions: weft.RequestOptions
---@field max_message_bytes? integer Default: 16 MiB.
---@field compression? boolean Default: true.
local OPTIONS = request.options("max_message_bytes compression")

--- One task at a time may receive, one may send and one may close.
---@class weft.WebSocket: weft.Object
---@field response weft.Response The answer to the handshake.
---@field package _weight integer
local WebSocket = class("weft.WebSocket")

--- Gives the next message and its kind, or nil once the server has closed the socket.
---@return string?, "text"|"binary"|weft.Error|nil
function WebSocket:receive()
  return loop.attempt(self, core.websocket_receive)
end

--- Iterates over messages and their kinds. Raises a weft.Error if the socket fails.
---@return fun(): string?, "text"|"binary"
function WebSocket:messages()
  return source.iterate(self, self.receive)
end

--- Queues a message. Waits while 16 MiB are unsent.
---@param message string
---@param kind? "text"|"binary" Default: "text".
---@return true?, weft.Error?
function WebSocket:send(message, kind)
  -- The socket keeps a buffer that fits its largest message.
  if type(message) == "string" and #message > 2 * self._weight then
    self._weight = #message
    core.add_weight(#message)
  end
  return loop.attempt(self, core.websocket_send, message, kind)
end

--- Sends what is queued and a close frame, and waits for the server's.
---@param code? integer Default: 1000.
---@param reason? string
---@return true?, weft.Error?
function WebSocket:close(code, reason)
  return loop.attempt(self, core.websocket_close, code or 1000, reason or "")
end

--- The code and reason of the server's close frame, once that has come.
---@return integer?, string?
function WebSocket:close_code()
  return core.websocket_close_code(self._handle)
end

--- Drops the connection.
function WebSocket:cancel()
  core.websocket_cancel(self._handle)
end
WebSocket.__close = WebSocket.cancel

return function(client, target, options)
  local handle, err = target, nil
  if type(target) == "string" then
    handle, err = core.websocket_url(target)
  end
  if handle then
    handle, err = request.build(client, handle, options, OPTIONS)
  end
  if handle then
    handle, err = core.websocket_new(client._handle, handle, options.max_message_bytes, options.compression)
  end
  if not handle then
    return nil, err
  end
  local socket = setmetatable({ _client = client, _handle = handle, _weight = 0 }, WebSocket)
  return response.open(socket, core.websocket_open, core.websocket_response)
end
