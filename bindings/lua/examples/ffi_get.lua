#!/usr/bin/env luajit
-- Prints the body of the URL in its argument through the raw ABI, without the weft module.
local ffi = require("ffi")

-- The declarations are weft.h after the preprocessor, less the system's headers, whose types LuaJIT
-- knows. A real program would keep this text from its build.
local function declarations()
  local lines, ours = {}, false
  local preprocessor = assert(io.popen("echo '#include <weft.h>' | ${CC:-cc} -E $(pkg-config --cflags weft) -"))
  for line in preprocessor:lines() do
    local file = line:match('^# %d+ "(.*)"')
    if file then
      ours = file:match("/weft/[%w_]+%.h$")
    elseif ours then
      lines[#lines + 1] = line
    end
  end
  preprocessor:close()
  assert(lines[1], "weft.h was not found")
  return table.concat(lines, "\n")
end

ffi.cdef(declarations())
local C = ffi.load("libweft.so.0")

local function fail(reason)
  io.stderr:write("ffi_get: ", reason, "\n")
  os.exit(1)
end

local function explain(err)
  return ffi.string(C.weft_error_message(err))
end

-- Calls maker(..., &handle), and leaves the handle's release to the collector.
local function make(type, maker, ...)
  local arguments, out = { ... }, ffi.new("weft_" .. type .. " *[1]")
  arguments[#arguments + 1] = out
  local status = C[maker](unpack(arguments))
  return status == C.WEFT_OK and ffi.gc(out[0], C["weft_" .. type .. "_release"]) or nil, status
end

local function check(handle, status)
  return handle or fail(ffi.string(C.weft_status_name(status)))
end

local url = arg[1] or fail("usage: ffi_get.lua URL")
local request, err = ffi.new("weft_request *[1]"), ffi.new("weft_error *[1]")
if C.weft_request_new_get({ url, #url }, request, err) ~= C.WEFT_OK then
  fail(explain(err[0]))
end
local client = check(make("client", "weft_client_new"))
local call = check(make("call", "weft_call_new", client, request[0]))
C.weft_request_release(request[0])
local response = make("response", "weft_call_execute", call) or fail(explain(C.weft_call_error(call)))

-- The source is borrowed from the response, which the last lines keep from the collector.
local source, piece = C.weft_response_body(response), ffi.new("weft_slice") --[[@as any]]
local status = C.weft_source_read(source, piece)
while status == C.WEFT_OK do
  assert(io.write(ffi.string(piece.data, piece.length)))
  status = C.weft_source_read(source, piece)
end
assert(io.stdout:flush())
if status ~= C.WEFT_END then
  fail(explain(C.weft_source_error(source)))
elseif C.weft_response_status(response) >= 400 then
  fail("the server answered " .. C.weft_response_status(response))
end
