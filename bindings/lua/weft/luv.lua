-- Runs weft's tasks in luv's loop. Its handles exist only while a task waits, so uv.run() ends.
local core = require("weft.core")
local loop = require("weft.loop")

local attached = false

local function attach(uv)
  local polls, timer, pumping = {}, nil, 0
  local update

  -- Tasks stop and start waiting all through a batch, and only the outcome matters.
  local function pump(engine)
    pumping = pumping + 1
    local ok, err = pcall(function()
      if engine then
        loop.poll(engine, 0)
      end
      loop.run_timers()
    end)
    pumping = pumping - 1
    update()
    if not ok then
      error(err, 0)
    end
  end

  local function update_polls()
    for engine, poll in pairs(polls) do
      if not loop.active[engine] then
        polls[engine] = nil
        poll:close()
      end
    end
    for engine in pairs(loop.active) do
      if not polls[engine] then
        polls[engine] = assert(uv.new_poll(core.queue_fd(engine.queue)))
        polls[engine]:start("r", function()
          pump(engine)
        end)
      end
    end
  end

  local function update_timer()
    local timeout = loop.timeout()
    if timeout then
      timer = timer or uv.new_timer()
      -- libuv before 1.45 repeats a timer of 0 that its own callback sets, without polling.
      timer:start(math.max(math.ceil(math.min(timeout, 3600) * 1000), 1), 0, pump)
    elseif timer then
      timer:close()
      timer = nil
    end
  end

  function update()
    if pumping == 0 then
      update_polls()
      update_timer()
    end
  end

  loop.changed = update
  update()
end

return {
  --- From now on, uv.run() drives weft's tasks.
  ---@param uv? table Default: require("luv"). In Neovim, pass vim.uv.
  attach = function(uv)
    if not attached then
      attach(uv or require("luv"))
      attached = true
    end
  end,
}
