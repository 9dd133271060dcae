-- All waiting. A task yields until its event comes. Code that cannot yield runs the loop itself
-- until then, so that tasks and hooks go on during a blocking call.
local core = require("weft.core")
local errors = require("weft.error")
local timers = require("weft.timers")
local yieldable = require("weft.yieldable")

local queue_next, queue_poll, now = core.queue_next, core.queue_poll, core.now
local resume, running, yield = coroutine.resume, coroutine.running, coroutine.yield

-- The interpreter sees Ctrl-C only between instructions.
local LONGEST_SLEEP = 0.5
-- Tasks that cannot yield pile up on the C stack, which Lua limits to 200 levels.
local DEEPEST = 32

local tasks = {} -- By coroutine.
local waiters = {} -- By tag: a task that has yielded, or a table for a blocked wait's results.
local active = {} -- The engines on which something waits.
local postponed, depth, last_tag = {}, 0, 0

local loop = { tasks = tasks, active = active }

--- A host's event loop replaces this, to learn that there is something else to wait for.
function loop.changed() end

local function new_tag()
  last_tag = last_tag + 1
  return last_tag
end
loop.new_tag = new_tag

--- The queue of a root client and those derived from it. A hook belongs to its client, so that one
--- which refers to that client keeps nothing alive. `producers` holds its hooks until they retire.
function loop.new_engine(client)
  local queue, err = core.queue_new(client)
  return queue and { queue = queue, waits = 0, hooks = setmetatable({}, { __mode = "v" }), producers = {} }, err
end

local function continue(task, ...)
  local ok, err = resume(task._coroutine, ...)
  if not ok then
    task:_finish(false, err)
  end
end

function loop.start(task, ...)
  task._depth = depth
  continue(task, ...)
end

local function wake(tag, waiter, first, second)
  waiters[tag] = nil
  if not waiter._coroutine then
    waiter.done, waiter[1], waiter[2] = true, first, second
  elseif depth >= DEEPEST and waiter._depth < depth then
    postponed[#postponed + 1] = { waiter, first, second }
  else
    continue(waiter, first, second)
  end
end

--- Wakes whatever waits for `tag` with false, at the time `due` or else in the loop's next turn.
function loop.interrupt(tag, due)
  timers.add(due or 0, tag)
  loop.changed()
end

--- The seconds until the next timer, or nil.
function loop.timeout()
  local timer = timers.first()
  while timer and not waiters[timer.tag] do
    timers.remove_first()
    timer = timers.first()
  end
  return timer and math.max(timer.due - now(), 0)
end

function loop.run_timers()
  local timer = timers.first()
  local time, newest = timer and now(), last_tag
  -- Timers set meanwhile wait their turn, or a task that keeps sleeping for 0 would starve the network.
  while timer and timer.due <= time and timer.tag <= newest do
    timers.remove_first()
    if waiters[timer.tag] then
      wake(timer.tag, waiters[timer.tag], false)
    end
    timer = timers.first()
  end
  while postponed[1] and depth < DEEPEST do
    local entry = table.remove(postponed)
    continue(entry[1], entry[2], entry[3])
  end
end

--- Delivers one batch of an engine's events, after waiting up to `timeout` for it.
function loop.poll(engine, timeout)
  local queue = engine.queue
  queue_poll(queue, timeout)
  local tag, first, second = queue_next(queue)
  while tag do
    local waiter = waiters[tag]
    if waiter then
      wake(tag, waiter, first, second)
    elseif not first then
      engine.producers[tag] = nil
    elseif engine.hooks[tag] then
      engine.hooks[tag](first)
    else
      core.release(first)
    end
    tag, first, second = queue_next(queue)
  end
end

local function poll_all(timeout)
  local engines, queues = {}, {}
  for engine in pairs(active) do
    engines[#engines + 1], queues[#queues + 1] = engine, engine.queue
  end
  core.queue_select(queues, timeout)
  for _, engine in ipairs(engines) do
    loop.poll(engine, 0)
  end
end

--- One turn. Gives false if nothing could ever happen.
function loop.step()
  local engine, timeout = next(active), loop.timeout()
  if not (engine or timeout) then
    return false
  end
  timeout = math.min(timeout or LONGEST_SLEEP, LONGEST_SLEEP)
  if engine and not next(active, engine) then
    loop.poll(engine, timeout)
  else
    poll_all(timeout)
  end
  loop.run_timers()
  return true
end

local function block(waiter)
  repeat
    if not loop.step() then
      error("this would wait for ever, for a task that weft cannot wake", 0)
    end
  until waiter.done
end

--- An engine is polled while it has waits.
local function count_waits(engine, change)
  if engine then
    engine.waits = engine.waits + change
    active[engine] = engine.waits > 0 or nil
  end
  loop.changed()
end
loop.count_waits = count_waits

--- Waits for the event or interruption of `tag`, and gives its values. Unless `firm`, it gives false
--- once the running task is canceled.
local function wait(tag, engine, firm)
  local task = tasks[running()]
  if task and not firm then
    if task._canceled then
      return false
    end
    task._tag = tag
  end
  local yields = task and yieldable()
  local waiter = yields and task or {}
  waiters[tag] = waiter
  count_waits(engine, 1)

  local ok = true
  local first, second
  if yields then
    first, second = yield()
  else
    depth = depth + 1
    ok, first = pcall(block, waiter)
    depth = depth - 1
    if ok then
      first, second = waiter[1], waiter[2]
    end
    waiters[tag] = nil
  end

  count_waits(engine, -1)
  if not ok then
    error(first, 0)
  end
  return first, second
end
loop.wait = wait

function loop.canceled()
  local task = tasks[running()]
  return task and task._canceled
end

--- Lets listeners hear what has happened so far: events come in order.
function loop.settle(engine)
  local tag = new_tag()
  if core.queue_post(engine.queue, tag) then
    wait(tag, engine, true)
  end
end

-- `object._waiting` has a tag for each `try` in progress, since weft would wake only one of two.
local function keep_trying(object, try, tag, a, b)
  local engine, waiting = object._client._engine, object._waiting or {}
  object._waiting = waiting
  while true do
    waiting[try] = tag
    wait(tag, engine)
    waiting[try] = nil
    local canceled = loop.canceled()
    if canceled then
      object:cancel()
    end
    tag = new_tag()
    local first, second = try(object._handle, engine.queue, tag, a, b)
    if canceled and not first then
      -- weft's own error knows the phase and the verdict.
      local explained = first == nil and second and second.kind == "canceled"
      return nil, explained and second or errors.canceled()
    elseif first ~= false then
      return first, second
    end
    b = second or b
  end
end

--- Calls one of the core's functions that would wait until it has a result. With its false it may
--- give a new `b`. Canceling the task cancels `object`.
function loop.attempt(object, try, a, b)
  local waiting = rawget(object, "_waiting")
  if waiting and waiting[try] then
    return nil, errors.new("state", "another task is already waiting for this")
  end
  local tag = new_tag()
  local first, second = try(object._handle, object._client._engine.queue, tag, a, b)
  if first == false then
    first, second = keep_trying(object, try, tag, a, second or b)
  end
  return first, second
end

--- Makes the tasks that wait for `object` try again.
function loop.disturb(object)
  for _, tag in pairs(object._waiting or {}) do
    loop.interrupt(tag)
  end
end

return loop
