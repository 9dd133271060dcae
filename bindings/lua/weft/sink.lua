local class = require("weft.class")
local core = require("weft.core")
local errors = require("weft.error")
local fields = require("weft.fields")
local loop = require("weft.loop")

--- The writing end of a body.
---@class weft.Sink: weft.Object
local Sink = class("weft.Sink")

local sink = { Sink = Sink }

--- A pipe's sink also has the `body` that it fills.
function sink.wrap(client, handle, body)
  return setmetatable({ _client = client, _handle = handle, _body = body }, Sink)
end

--- Writes all of `bytes`. Waits while the server is 256 KiB behind.
---@param bytes string
---@return true?, weft.Error?
function Sink:write(bytes)
  return loop.attempt(self, core.sink_write, bytes, 0)
end

--- Ends the body.
---@param trailers? weft.Fields
---@return true?, weft.Error?
function Sink:finish(trailers)
  local ok, err = core.sink_finish(self._handle, fields.list(trailers or {}))
  self._ended = self._ended or ok
  return ok, err
end

--- Fails the body, and whatever reads it, unless it has ended.
---@param reason weft.Error|string
function Sink:fail(reason)
  if not self._ended then
    self._ended = true
    core.sink_fail(self._handle, errors.from(reason, "body")._handle)
    loop.disturb(self)
  end
end

--- Fails an unfinished body, so that a part never passes for the whole.
function Sink:cancel()
  self:fail(errors.new("canceled", "the body was abandoned before its end"))
end
Sink.__close = Sink.cancel

return sink
