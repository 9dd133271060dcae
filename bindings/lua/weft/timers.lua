-- A binary heap of { due, tag }, earliest first and then in the order of their tags.
local timers = {}
local heap = {}

local function before(a, b)
  return a.due < b.due or (a.due == b.due and a.tag < b.tag)
end

function timers.add(due, tag)
  local timer, index = { due = due, tag = tag }, #heap + 1
  while index > 1 do
    local parent = math.floor(index / 2)
    if not before(timer, heap[parent]) then
      break
    end
    heap[index], index = heap[parent], parent
  end
  heap[index] = timer
end

function timers.first()
  return heap[1]
end

function timers.remove_first()
  local last, index = table.remove(heap), 1
  local count = #heap
  while index * 2 <= count do
    local child = index * 2
    if child < count and before(heap[child + 1], heap[child]) then
      child = child + 1
    end
    if not before(heap[child], last) then
      break
    end
    heap[index], index = heap[child], child
  end
  if count > 0 then
    heap[index] = last
  end
end

return timers
