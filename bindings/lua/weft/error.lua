local core = require("weft.core")

---@class weft.Error: weft.Object
---@field kind string Such as "timeout", "dns", "certificate" or "canceled".
---@field message string
---@field phase string What the call was doing, such as "connect" or "response_body".
---@field delivery "not_sent"|"refused"|"maybe_processed" After the first two, any request can go again.
---@field cause? "errno"|"resolver"|"tls"|"x509"|"http2"|"http_status" Whose number `code` is.
---@field code? integer
local Error = core.Error
Error.__name = "weft.Error"

function Error:__tostring()
  return self.message
end

function Error.__concat(left, right)
  return tostring(left) .. tostring(right)
end

local errors = {}

---@type fun(kind: string, message: string): weft.Error
errors.new = core.new_error

--- Gives `value` if it is a weft.Error, and otherwise one of this kind that quotes it.
function errors.from(value, kind)
  return getmetatable(value) == Error and value or errors.new(kind, tostring(value))
end

function errors.canceled()
  return errors.new("canceled", "the task was canceled")
end

--- Raises unless `options` is nil or a table with no key outside `known`. Gives a table.
function errors.check_options(options, known)
  if options ~= nil and type(options) ~= "table" then
    error("expected a table of options, got " .. type(options), 0)
  end
  for key in pairs(options or {}) do
    if not known[key] then
      error(("there is no option '%s'"):format(tostring(key)), 0)
    end
  end
  return options or {}
end

--- Makes the `known` of check_options.
function errors.names(words)
  local set = {}
  for word in words:gmatch("%S+") do
    set[word] = true
  end
  return set
end

return errors
