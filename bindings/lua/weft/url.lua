local class = require("weft.class")
local core = require("weft.core")
local errors = require("weft.error")
local fields = require("weft.fields")

--- An immutable http or https URL.
---@class weft.Url: weft.Object
---@field text string The whole of it, in canonical form. The next eight are still percent-encoded.
---@field scheme string
---@field username string
---@field password string
---@field host string
---@field port integer
---@field path string
---@field query? string
---@field fragment? string
---@field segments string[] The path, decoded.
---@field parameters [string, string?][] The query, decoded.
local Url = class("weft.Url")

--- Each value is plain text, which weft escapes.
---@class weft.UrlChanges
---@field scheme? string
---@field user_info? [string, string]
---@field host? string
---@field port? integer|false
---@field segments? string[] Appended to the path.
---@field remove? string[] Names to drop from the query.
---@field query? weft.Fields Appended to the query.
---@field fragment? string|false
local CHANGES = errors.names("scheme user_info host port segments remove query fragment")

local url = {}

local function wrap(handle, err)
  if not handle then
    return nil, err
  end
  local self = core.url_parts(handle)
  self._handle = handle
  return setmetatable(self, Url)
end

--- Gives the handle of a Url, of a string, or of a handle.
function url.handle(value)
  if getmetatable(value) == Url then
    return value._handle
  elseif type(value) == "userdata" then
    return value
  end
  return core.url_parse(value)
end

function url.parse(text)
  return wrap(url.handle(text))
end

--- Gives the handle of `value` with `changes`.
function url.edit(value, changes)
  local base, err = url.handle(value)
  if not base then
    return nil, err
  end
  local builder = core.url_builder(base)
  for _, part in ipairs({ "scheme", "host", "port", "fragment" }) do
    if changes[part] ~= nil then
      core.url_edit(builder, part, changes[part])
    end
  end
  if changes.user_info then
    core.url_edit(builder, "user_info", changes.user_info[1], changes.user_info[2])
  end
  for _, segment in ipairs(changes.segments or {}) do
    core.url_edit(builder, "segment", segment)
  end
  for _, name in ipairs(changes.remove or {}) do
    core.url_edit(builder, "remove", name)
  end
  for _, pair in ipairs(fields.list(changes.query or {})) do
    core.url_edit(builder, "add", pair[1], pair[2])
  end
  return core.url_build(builder)
end

---@param changes weft.UrlChanges
---@return weft.Url?, weft.Error?
function Url:with(changes)
  return wrap(url.edit(self, errors.check_options(changes, CHANGES)))
end

--- Follows a link from this URL.
---@param reference string
---@return weft.Url?, weft.Error?
function Url:resolve(reference)
  return wrap(core.url_parse(reference, self._handle))
end

function Url:__tostring()
  return self.text
end

function Url:__eq(other)
  return self.text == other.text
end

return url
