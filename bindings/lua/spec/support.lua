local assert = require("luassert")
local weft = require("weft")

local function variable(name)
  return os.getenv(name) or error("run the tests through ./test")
end

local support = {
  http = variable("WEFT_HTTP"),
  https = variable("WEFT_HTTPS"),
  h2c = variable("WEFT_H2C"),
  tls = variable("WEFT_TLS"),
  scratch = variable("WEFT_SCRATCH"),
  closed = variable("WEFT_CLOSED"),
  ca = variable("WEFT_CA"),
  ok = weft.assert,
}

local count = 0

--- A name that no other test or interpreter uses.
function support.unique()
  count = count + 1
  return ("%.6f-%d"):format(weft.now(), count)
end

function support.path()
  return support.scratch .. "/" .. support.unique()
end

function support.read_file(path)
  local file = io.open(path, "rb")
  local content = file and file:read("*a")
  return file and file:close() and content
end

function support.client(options)
  return weft.assert(weft.client(options))
end

--- A URL that answers once `open` is called. `reached` waits until the server has the request.
function support.gate(page)
  local name = support.unique()
  return {
    url = ("%s/%s?%s"):format(support.http, page or "hold", name),
    open = function()
      weft.assert(weft.get(support.http .. "/open?" .. name))
    end,
    reached = function()
      weft.assert(weft.get(support.http .. "/hold?" .. name .. "-reached"))
    end,
  }
end

--- Checks that a function's results are nil and an error of this kind, and gives the error.
function support.fails(kind, result, err)
  assert.is_nil(result)
  assert.equal(kind, err and err.kind)
  return err
end

--- Runs this interpreter, or `program`, and gives its output and exit status.
function support.shell(arguments, program)
  local pipe = io.popen(("%s %s 2>&1; echo \"/$?\""):format(program or variable("WEFT_LUA"), arguments))
  local output, status = pipe:read("*a"):match("^(.*)/(%d+)\n$")
  pipe:close()
  return output, tonumber(status)
end

return support
