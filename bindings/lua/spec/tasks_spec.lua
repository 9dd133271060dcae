local support = require("spec.support")
local weft = require("weft")
local ok, fails, http = support.ok, support.fails, support.http

describe("tasks", function()
  it("overlap, across clients too", function()
    local client, gate = support.client(), support.gate()
    local held = weft.spawn(client.get, client, gate.url)
    assert.is_false(held.done)
    assert.equal(200, weft.run(function()
      gate.open()
      return ok(held:join()).status
    end))
  end)

  it("share one HTTP/2 connection by the thousand", function()
    local client, answered = support.client({ ca_file = support.ca }), 0
    for i = 1, 2000 do
      weft.spawn(function()
        local response = ok(client:post(support.https .. "/", { body = tostring(i) }))
        answered = answered + (response.body == tostring(i) and 1 or 0)
      end)
    end
    weft.run()
    assert.same({ 2000, 1 }, { answered, client:stats().connections })
  end)

  it("obey the dispatcher's limits, which a blocking call passes", function()
    local client, gate = support.client({ max_calls = 1, max_queued_calls = 1 }), support.gate()
    local first, second = weft.spawn(client.get, client, gate.url), weft.spawn(client.get, client, http .. "/hello")
    fails("queue_full", weft.spawn(client.get, client, gate.url):join())
    ok(client:get(http .. "/hello"))
    assert.equal(1, client:stats().queued_calls)
    ok(client:set_limits({ max_calls = 2 }))
    ok(second:join())
    client:cancel_all()
    fails("canceled", first:join())
    gate.open()
  end)

  it("wake from sleep in order", function()
    local order = {}
    for _, turn in ipairs({ 5, 2, 7, 1, 4, 6, 3 }) do
      weft.spawn(function()
        weft.sleep(0)
        order[#order + 1] = turn
      end)
    end
    weft.run()
    assert.same({ 5, 2, 7, 1, 4, 6, 3 }, order)
    local began = weft.now()
    weft.sleep(0.01)
    assert.is_true(weft.now() - began >= 0.01)
  end)

  it("do not starve the network by sleeping for 0", function()
    local spinner = weft.spawn(function()
      repeat until not weft.sleep(0)
    end)
    ok(weft.get(http .. "/hello"))
    spinner:cancel()
    spinner:join()
  end)

  local barriers = {
    pcall = function(fn) return select(2, pcall(fn)) end,
    ["a C function"] = function(fn) return (("x"):gsub("x", function() return fn() end)) end,
    ["another coroutine"] = function(fn) return coroutine.wrap(fn)() end,
    ["a metamethod"] = function(fn) return setmetatable({}, { __index = function() return (fn()) end }).x end,
    ["an iterator"] = function(fn)
      local last
      for value in function(_, before) return not before and fn() or nil end do
        last = value
      end
      return last
    end,
  }
  for name, across in pairs(barriers) do
    it("wait inside " .. name .. ", in any number", function()
      local client, answered = support.client({ ca_file = support.ca }), 0
      for _ = 1, 300 do
        weft.spawn(function()
          weft.sleep(0)
          local body = across(function() return ok(client:get(support.https .. "/hello")).body end)
          answered = answered + (body == "hello" and 1 or 0)
        end)
      end
      weft.run()
      assert.equal(300, answered)
    end)
  end

  it("report an error that nothing is joining", function()
    local reported = {}
    local before = weft.on_task_error(function(err) reported[#reported + 1] = err end)
    finally(function() weft.on_task_error(before) end)
    assert.same({ nil, "early" }, { weft.spawn(function() error("early", 0) end):join() })
    assert.same({ nil, "late" }, { weft.spawn(function() weft.sleep(0) error("late", 0) end):join() })
    assert.has_error(function() weft.run(function() weft.sleep(0) error("main", 0) end) end, "main")
    assert.same({ "early" }, reported)
  end)
end)

describe("canceling", function()
  it("a task fails its call with the true verdict, and sends no more", function()
    local client, gate = support.client(), support.gate()
    local task = weft.spawn(function()
      return select(2, client:post(gate.url)), select(2, client:post(gate.url)), select(2, weft.sleep(60))
    end)
    gate.reached()
    task:cancel()
    local first, second, third = task:join()
    assert.same({ "canceled", "canceled", "canceled" }, { first.kind, second.kind, third.kind })
    assert.same({ "maybe_processed", "not_sent" }, { first.delivery, second.delivery })
    gate.open()
  end)

  it("a task stops its read", function()
    local gate = support.gate("halves")
    local response = ok(weft.get(gate.url, { stream = true }))
    local task = weft.spawn(response.text, response)
    task:cancel()
    assert.equal("maybe_processed", fails("canceled", task:join()).delivery)
    gate.open()
  end)

  it("a call ends a blocking wait", function()
    local gate = support.gate()
    local call = ok(support.client():new_call(gate.url))
    weft.spawn(function()
      gate.reached()
      call:cancel()
    end)
    fails("canceled", call:execute())
    assert.is_true(call:canceled())
    fails("state", call:execute())
    gate.open()
  end)
end)

describe("timers", function()
  it("come out earliest first", function()
    local timers, last = require("weft.timers"), -math.huge
    for i = 1, 500 do
      timers.add(-(i * 7919 % 503) - 1, 0)
    end
    for _ = 1, 500 do
      assert.is_true(timers.first().due >= last)
      last = timers.first().due
      timers.remove_first()
    end
  end)
end)
