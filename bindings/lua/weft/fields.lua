-- Tables of names and values: headers, queries and forms.

--- By name, where a list repeats the name, or in order as { name, value } pairs, or both.
---@alias weft.Fields table<string, string|number|boolean|(string|number)[]>|[string, string][]

local fields = {}

local function text(name, value)
  local kind = type(value)
  if kind ~= "string" and kind ~= "number" and kind ~= "boolean" then
    error(("the value of '%s' must be a string, not a %s"):format(tostring(name), kind), 0)
  end
  return tostring(value)
end

--- Gives { name, value } pairs of strings: named entries sorted, and then the listed ones.
function fields.list(source)
  if type(source) ~= "table" then
    error("expected a table of names and values, got " .. type(source), 0)
  end
  local names, list = {}, {}
  for name in pairs(source) do
    if type(name) == "string" then
      names[#names + 1] = name
    end
  end
  table.sort(names)
  for _, name in ipairs(names) do
    local values = source[name]
    for _, value in ipairs(type(values) == "table" and values or { values }) do
      list[#list + 1] = { name, text(name, value) }
    end
  end
  for _, pair in ipairs(source) do
    if type(pair) ~= "table" then
      error("an entry in a list must be { name, value }", 0)
    end
    list[#list + 1] = { text("a name", pair[1]), text(pair[1], pair[2]), sensitive = pair.sensitive }
  end
  return list
end

local any_case = {
  __index = function(map, name)
    return type(name) == "string" and rawget(map, name:lower()) or nil
  end,
}

--- Gives the last value of each name in `list`, under the name in lower case and found in any.
function fields.map(list)
  local map = {}
  for _, pair in ipairs(list) do
    map[pair[1]:lower()] = pair[2]
  end
  return setmetatable(map, any_case)
end

return fields
