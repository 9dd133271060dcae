--- Fields that start with an underscore are weft's own.
---@class weft.Object
---@field _handle? any
---@field _client? any
---@field _call? any

--- Makes a table of methods that is also its objects' metatable. Each function in `lazy` works out
--- the field of its name when that is first read.
---@param name string
---@param lazy? table<string, fun(self: any): any>
---@return any
return function(name, lazy)
  local class = { __name = name }
  class.__index = lazy and function(self, key)
    local method = class[key]
    if method or not lazy[key] then
      return method
    end
    local value = lazy[key](self)
    self[key] = value
    return value
  end or class
  return class
end
