local class = require("weft.class")
local core = require("weft.core")
local loop = require("weft.loop")
local request = require("weft.request")
local response = require("weft.response")
local source = require("weft.source")

---@class weft.EventSourceOptions: weft.RequestOptions
---@field reconnect? boolean Sends the request again, with Last-Event-ID, when the stream ends.
---@field idle_timeout? number
---@field max_event_bytes? integer Default: 16 MiB.
local OPTIONS = request.options("reconnect idle_timeout max_event_bytes")

---@class weft.ServerEvent
---@field type string
---@field data string
---@field id string The last that the server set.
---@field retry? number The reconnection time that it last asked for.

---@class weft.EventSource: weft.Object
---@field response weft.Response The first answer.
---@field close fun(self: weft.EventSource) The same as `cancel`.
local EventSource = class("weft.EventSource")

--- Gives the next event, or nil when the stream is over.
---@return weft.ServerEvent?, weft.Error?
function EventSource:receive()
  return loop.attempt(self, core.events_receive)
end

--- Iterates over the events. Raises a weft.Error if the stream fails.
---@return fun(): weft.ServerEvent?
function EventSource:events()
  return source.iterate(self, self.receive)
end

--- Closes the stream. A task that is receiving gets "canceled".
function EventSource:cancel()
  core.events_cancel(self._handle)
end
EventSource.close, EventSource.__close = EventSource.cancel, EventSource.cancel

return function(client, target, options)
  local handle, err = request.build(client, target, options, OPTIONS)
  if handle then
    handle, err =
      core.events_new(client._handle, handle, options.reconnect, options.idle_timeout, options.max_event_bytes)
  end
  if not handle then
    return nil, err
  end
  local events = setmetatable({ _client = client, _handle = handle }, EventSource)
  return response.open(events, core.events_open, core.events_response)
end
