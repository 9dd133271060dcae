local class = require("weft.class")
local core = require("weft.core")
local errors = require("weft.error")

---@class weft.HarOptions
---@field max_bytes? integer Default: 16 MiB, beyond which the oldest entries go.
---@field max_body_bytes? integer Default: 0.
---@field hide? string[] More headers and query parameters whose values are secret.
---@field show_secrets? boolean
local OPTIONS = errors.names("max_bytes max_body_bytes hide show_secrets")

--- A recording of calls, which a browser's network panel opens.
---@class weft.Har: weft.Object
local Har = class("weft.Har")

--- The JSON of the entries so far.
---@return string?, weft.Error?
function Har:export()
  return core.har_export(self._handle)
end

return function(options)
  options = errors.check_options(options, OPTIONS)
  local handle, err =
    core.har_new(options.max_bytes or 0, options.max_body_bytes or 0, options.show_secrets, options.hide or {})
  return handle and setmetatable({ _handle = handle }, Har), err
end
