#!/usr/bin/env lua
-- Prints the body of the URL in its argument.
local weft = require("weft")

local function fail(reason)
  io.stderr:write("get: ", tostring(reason), "\n")
  os.exit(1)
end

local response, err = weft.get(arg[1] or fail("usage: get.lua URL"))
if not response then
  return fail(err)
end
assert(io.write(response.body))
assert(io.stdout:flush())
if response.status >= 400 then
  fail("the server answered " .. response.status)
end
