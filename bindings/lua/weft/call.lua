local class = require("weft.class")
local core = require("weft.core")
local errors = require("weft.error")
local loop = require("weft.loop")
local request = require("weft.request")
local response = require("weft.response")

local Response, tasks, running = response.Response, loop.tasks, coroutine.running
local call_new, call_submit, describe = core.call_new, core.call_submit, request.describe

--- Beside `stream`, these override the client's options of the same name.
---@class weft.CallOptions: weft.RequestOptions
---@field stream? boolean Returns once the headers have come, and leaves the body to be read.
---@field call_timeout? number
---@field connect_timeout? number
---@field read_timeout? number
---@field write_timeout? number
---@field follow_redirects? boolean
---@field retry_on_failure? boolean

local SETTINGS = "call_timeout connect_timeout read_timeout write_timeout follow_redirects retry_on_failure"
local OPTIONS = request.options(SETTINGS .. " stream")

--- Times are seconds since the call started, and nil for what did not happen.
---@class weft.Attempt
---@field url string
---@field reason "first"|"retry"|"redirect"|"authentication"|"repeat"|"interceptor"
---@field acquisition? "pooled"|"waited"|"dialed"
---@field connection_id? integer
---@field status? integer
---@field failure? string The kind of error.
---@field start number
---@field dns_start? number
---@field dns_end? number
---@field connect_start? number
---@field tls_start? number
---@field tls_end? number
---@field connect_end? number
---@field request_start? number
---@field request_end? number
---@field response_start? number
---@field response_end? number

--- One request with its retries and follow-ups. It starts once.
---@class weft.Call: weft.Object
---@field package _stream? boolean
---@field package _target? any
local Call = class("weft.Call")

local call = { SETTINGS = errors.names(SETTINGS) }

function call.wrap(client, handle, stream, target)
  return handle and setmetatable({ _client = client, _handle = handle, _stream = stream, _target = target }, Call)
end

--- Applies the settings among `options` to a call's handle, and gives that.
function call.configure(handle, options)
  for name, value in pairs(options) do
    if call.SETTINGS[name] then
      local ok, err = core.call_set(handle, name, value)
      if not ok then
        return nil, err
      end
    end
  end
  return handle
end

--- Gives the handle of a new call.
function call.build(client, target, options, method, default_body)
  local err, has_settings, base, verb, url, headers, body, extras =
    describe(client, target, options, OPTIONS, method, default_body)
  if err then
    return nil, err
  end
  local handle, why = call_new(client._handle, base, verb, url, headers, body, extras)
  if handle and has_settings then
    return call.configure(handle, options)
  end
  return handle, why
end

local function execute(client, handle, stream)
  local engine, tag, task = client._engine, loop.new_tag(), tasks[running()]
  if task and task._canceled then
    core.call_cancel(handle)
  end
  -- Outside a task this is a blocking call, which the dispatcher does not hold back.
  local ok, err = call_submit(handle, engine.queue, tag, not task)
  if not ok then
    return nil, err
  end
  local answer, status = loop.wait(tag, engine)
  if answer == false then
    -- The call's own failure says whether the server may have seen it.
    core.call_cancel(handle)
    answer, status = loop.wait(tag, engine, true)
  end
  if not answer then
    if client._listening then
      loop.settle(engine)
    end
    return nil, status
  end
  -- Naming `body` makes room for it, and for the first few lazy fields.
  local result = { status = status, body = nil, _client = client, _handle = answer, _call = handle }
  setmetatable(result, Response)
  if not stream then
    ok, err = Response.text(result)
    if not ok then
      result:close()
      return nil, err
    end
  end
  return result
end

--- `target` is what the call was made from. If that is the request of an unrelated client, its
--- body's producer is asked for on that client's queue.
function call.execute(client, handle, stream, target)
  local maker = type(target) == "table" and target._client
  if not maker or maker._engine == client._engine then
    return execute(client, handle, stream)
  end
  loop.count_waits(maker._engine, 1)
  local result, err = execute(client, handle, stream)
  loop.count_waits(maker._engine, -1)
  return result, err
end

---@return weft.Response?, weft.Error?
function Call:execute()
  return call.execute(self._client, self._handle, self._stream, self._target)
end

--- Fails the call, or the reading of its body, with "canceled". Works at any time.
function Call:cancel()
  core.call_cancel(self._handle)
end

---@return boolean
function Call:canceled()
  return core.call_canceled(self._handle)
end

--- The body bytes of the current attempt so far, as on the wire.
---@return integer sent, integer received
function Call:progress()
  return core.call_progress(self._handle)
end

---@return weft.Attempt[]
function Call:attempts()
  return core.call_attempts(self._handle)
end

return call
