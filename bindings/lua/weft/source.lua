local class = require("weft.class")
local core = require("weft.core")
local fields = require("weft.fields")
local loop = require("weft.loop")

local attempt, read, read_all = loop.attempt, core.source_read, core.source_read_all

--- The reading end of a body. It is read once, and the server sends only as fast as you read.
---@class weft.Source: weft.Object
---@field body? string The whole body, once `text` has read it.
---@field headers table<string, string> Of a response, or of a part of a multipart body.
local Source = class("weft.Source")

local source = { Source = Source }

--- `call` is what to cancel, if there is one.
function source.wrap(client, handle, call)
  return setmetatable({ _client = client, _handle = handle, _call = call }, Source)
end

local function settle(self)
  if self._client._listening then
    loop.settle(self._client._engine)
  end
end

-- What `text` has read can still be read piece by piece, saved or sent on.
local function unread(self)
  if not self.body then
    return self
  end
  if not self._replay then
    self._replay = source.wrap(self._client, assert(core.body_open(assert(core.body_bytes(nil, self.body)))))
  end
  return self._replay
end
source.unread = unread

--- Gives the next piece, which is never empty, or nil at the end.
---@return string?, weft.Error?
function Source:read()
  local piece, err = attempt(unread(self), read)
  if not piece then
    settle(self)
  end
  return piece, err
end

--- Gives the rest of the body, and keeps it as `body`.
---@param max_bytes? integer Beyond this it fails with "limit".
---@return string?, weft.Error?
function Source:text(max_bytes)
  local body, err = rawget(self, "body"), nil
  if not body then
    body, err = attempt(self, read_all, max_bytes)
    self.body = body
    settle(self)
  end
  return body, err
end

--- Makes an iterator from a method that gives nil at the end. A loop has no way to return an
--- error, so it raises one.
function source.iterate(object, method)
  return function()
    local first, second = method(object)
    if first == nil and second then
      error(second)
    end
    return first, second
  end
end

--- Iterates over the pieces. Raises a weft.Error if the body fails.
---@return fun(): string?
function Source:chunks()
  return source.iterate(self, self.read)
end

--- Writes the body to a file, which replaces `path` only once it is whole.
---@param path string
---@return true?, weft.Error?
function Source:save(path)
  local handle, err = core.source_saving(unread(self)._handle, path)
  if not handle then
    return nil, err
  end
  local saving = source.wrap(self._client, handle, self._call)
  self._saving = saving
  local saved, why = attempt(saving, core.source_drain)
  saving:close()
  settle(self)
  return saved, why
end

--- The length of the whole body, if that is known.
---@return integer?
function Source:length()
  return self.body and #self.body or core.source_length(self._handle)
end

--- The trailer fields. There are none until the body has been read to its end.
---@return table<string, string>
function Source:trailers()
  return fields.map(core.source_trailers(self._handle))
end

--- Drops what is unread, and so frees the connection without waiting for the collector.
function Source:close()
  if self._saving then
    self._saving:close()
  end
  core.source_close(self._handle)
  loop.disturb(self)
end
Source.__close = Source.close

--- Fails the call, and with it any read.
function Source:cancel()
  if self._call then
    core.call_cancel(self._call)
  else
    self:close()
  end
end

---@class weft.Parts: weft.Object
---@field cancel fun(self: weft.Parts) Fails the call, and with it any read.
local Parts = class("weft.Parts")
Parts.cancel = Source.cancel

--- Reads a multipart body part by part, in constant memory.
---@param content_type? string Default: this body's Content-Type.
---@return weft.Parts?, weft.Error?
function Source:parts(content_type)
  content_type = content_type or (self.headers or {})["content-type"] or ""
  local handle, err = core.parts_new(unread(self)._handle, content_type)
  return handle and setmetatable({ _client = self._client, _handle = handle, _call = self._call }, Parts), err
end

--- Gives the next part, or nil after the last. What is unread of the one before is skipped.
---@return weft.Source?, weft.Error?
function Parts:next()
  local handle, headers = attempt(self, core.parts_next)
  if not handle then
    return nil, headers
  end
  local part = source.wrap(self._client, handle, self._call)
  part.headers = fields.map(headers)
  return part
end

function Parts:close()
  core.release(self._handle)
  loop.disturb(self)
end
Parts.__close = Parts.close

return source
