--- An HTTP client. A function that waits blocks, or inside a task yields. A failure gives nil and a
--- weft.Error, and a mistake in the arguments raises.
local core = require("weft.core")
local errors = require("weft.error")
local task = require("weft.task")

---@alias weft.Shortcut fun(url: weft.Target, options?: weft.CallOptions): weft.Response?, weft.Error?

---@class weft
---@field get weft.Shortcut These use one shared client with the default options.
---@field head weft.Shortcut
---@field delete weft.Shortcut
---@field post weft.Shortcut
---@field put weft.Shortcut
---@field patch weft.Shortcut
---@field request fun(url: weft.Target|weft.CallOptions, options?: weft.CallOptions): weft.Response?, weft.Error?
local weft = {
  ---@type string libweft's release.
  version = core.version,
  ---@type fun(options?: weft.ClientOptions): weft.Client?, weft.Error?
  client = require("weft.client"),
  ---@type fun(options?: weft.CacheOptions): weft.Cache?, weft.Error?
  cache = require("weft.cache"),
  ---@type fun(): weft.CookieJar?, weft.Error?
  cookie_jar = require("weft.cookie_jar"),
  ---@type fun(options?: weft.HarOptions): weft.Har?, weft.Error?
  har = require("weft.har"),
  ---@type fun(): weft.Mock?, weft.Error?
  mock = require("weft.mock"),
  ---@type fun(text: string): weft.Url?, weft.Error?
  url = require("weft.url").parse,
  --- Makes an error of one of weft's kinds, for a hook to return.
  ---@type fun(kind: string, message: string): weft.Error
  error = errors.new,
  --- Runs `fn`, if given, as a task, and then all tasks to their ends. Gives or raises what `fn` did.
  ---@type fun(fn?: function, ...: any): ...
  run = task.run,
  --- Waits while other tasks go on.
  ---@type fun(seconds: number): true?, weft.Error?
  sleep = task.sleep,
  --- Seconds on a clock that never goes back.
  ---@type fun(): number
  now = core.now,
}

--- Starts `fn` as a task, and returns when that first waits.
---@param fn function
---@return weft.Task
function weft.spawn(fn, ...)
  return task.start(nil, fn, ...)
end

--- Replaces what is done with an error that a task raises while nothing is joining it. By default it
--- is written to io.stderr. Gives the handler before.
---@param handler fun(err: any, traceback: string)
---@return function
function weft.on_task_error(handler)
  local before = task.report
  task.report = handler
  return before
end

--- As assert, which in Lua 5.1 and 5.2 takes no error but a string.
---@generic T
---@param value T?
---@return T, any ...
function weft.assert(value, ...)
  if not value then
    error(tostring((...) or "assertion failed!"), 2)
  end
  return value, ...
end

local shared
local function shortcut(name)
  return function(...)
    if not shared then
      local client, err = weft.client()
      if not client then
        return nil, err
      end
      shared = client
    end
    return shared[name](shared, ...)
  end
end

for _, name in ipairs({ "get", "head", "delete", "post", "put", "patch", "request" }) do
  weft[name] = shortcut(name)
end

return weft
