local class = require("weft.class")
local core = require("weft.core")
local errors = require("weft.error")
local loop = require("weft.loop")
local timers = require("weft.timers")

local unpack = rawget(table, "unpack") or rawget(_G, "unpack")

--- A coroutine in which weft's calls yield.
---@class weft.Task
---@field done boolean Whether its function has returned or raised.
---@field package _coroutine thread
---@field package _on_done? function
---@field package _tag number|false
local Task = class("weft.Task")

local task = {}

--- Gets each error that a task raises while nothing is joining it, with its traceback.
function task.report(_, traceback)
  io.stderr:write("weft: a task failed: ", traceback, "\n")
end

---@package
function Task:_finish(ok, ...)
  local thread = self._coroutine
  loop.tasks[thread] = nil
  self.done, self._ok, self._results = true, ok, { n = select("#", ...), ... }
  for _, tag in ipairs(self._joiners or {}) do
    loop.interrupt(tag)
  end
  if self._on_done then
    self._on_done(ok, ...)
  elseif not ok and not self._joiners then
    task.report((...), debug.traceback(thread, tostring((...))))
  end
end

--- Starts `fn` at once. `on_done` gets what pcall would give, which 5.1 cannot yield across.
function task.start(on_done, fn, ...)
  if type(fn) ~= "function" and not (getmetatable(fn) or {}).__call then
    error("expected a function, got " .. type(fn), 0)
  end
  local self = setmetatable({ done = false, _on_done = on_done, _tag = false, _canceled = false }, Task)
  -- The task ends itself, since another library's callback may be the one to resume it.
  self._coroutine = coroutine.create(function(...)
    self:_finish(true, fn(...))
  end)
  loop.tasks[self._coroutine] = self
  loop.start(self, ...)
  return self
end

--- Waits for the task, and gives what its function returned, or nil and what it raised.
---@return any ...
function Task:join()
  if not self.done then
    local tag = loop.new_tag()
    self._joiners = self._joiners or {}
    self._joiners[#self._joiners + 1] = tag
    loop.wait(tag)
    if not self.done then
      return nil, errors.canceled()
    end
  end
  if not self._ok then
    return nil, self._results[1]
  end
  return unpack(self._results, 1, self._results.n)
end

--- Cancels what the task is waiting for. That and its later waits give a "canceled" error.
function Task:cancel()
  if not self._canceled and self._tag then
    loop.interrupt(self._tag)
  end
  self._canceled = true
end

function task.sleep(seconds)
  if type(seconds) ~= "number" or seconds ~= seconds then
    error("expected seconds, got " .. tostring(seconds), 0)
  end
  local tag = loop.new_tag()
  timers.add(core.now() + seconds, tag)
  loop.wait(tag)
  if loop.canceled() then
    return nil, errors.canceled()
  end
  return true
end

local function ignore() end

function task.run(fn, ...)
  if loop.tasks[coroutine.running()] then
    error("weft.run was called inside a task: use join", 0)
  end
  local main = task.start(ignore, fn or ignore, ...)
  repeat
    if main._ok == false then
      error(main._results[1], 0)
    end
  until not loop.step()
  return main:join()
end

return task
