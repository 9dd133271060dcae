local class = require("weft.class")
local core = require("weft.core")
local errors = require("weft.error")
local fields = require("weft.fields")
local loop = require("weft.loop")

--- The writing end of a body.
---@class weft.Sink: weft.Object
---@field package _written integer
local Sink = class("weft.Sink")

-- A sink keeps buffers that grow to about this size.
local MOST_BUFFERED = 512 * 1024

local sink = { Sink = Sink }

--- A pipe's sink also has the `body` that it fills.
function sink.wrap(client, handle, body)
  return setmetatable({ _client = client, _handle = handle, _body = body, _written = 0 }, Sink)
end

--- Writes all of `bytes`. Waits while the server is 256 KiB behind.
---@param bytes string
---@return true?, weft.Error?
function Sink:write(bytes)
  self._written = self._written + (type(bytes) == "string" and #bytes or 0)
  return loop.attempt(self, core.sink_write, bytes, 0)
end

--- Ends the body.
---@param trailers? weft.Fields
---@return true?, weft.Error?
function Sink:finish(trailers)
  local ok, err = core.sink_finish(self._handle, fields.list(trailers or {}))
  self._ended = self._ended or ok
  core.add_weight(math.min(self._written, MOST_BUFFERED))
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
