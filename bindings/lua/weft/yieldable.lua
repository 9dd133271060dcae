-- Whether the running coroutine can yield from where it is.
local native = rawget(coroutine, "isyieldable")
if native then
  return native
end

-- Lua 5.1 and 5.2 do not say, so this looks for what they cannot yield across: a C function other
-- than 5.2's pcall, and in 5.1 also an iterator or a metamethod, which is a call without a name.
local getinfo = debug.getinfo
local strict = _VERSION == "Lua 5.1"

return function()
  local level, frame = 2, getinfo(2, "Snf")
  while frame do
    local caller = getinfo(level + 1, "Snf")
    if frame.what == "C" then
      if strict or (frame.func ~= pcall and frame.func ~= xpcall) then
        return false
      end
    elseif strict and frame.what ~= "tail" and caller and caller.what ~= "tail" then
      if frame.namewhat == "" or frame.name == "(for generator)" then
        return false
      end
    end
    level, frame = level + 1, caller
  end
  return true
end
