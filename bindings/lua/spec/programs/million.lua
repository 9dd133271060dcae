-- Fails unless memory stays flat over a million calls, some with hooks, producers and streams.
local weft = require("weft")

local url = os.getenv("WEFT_HTTPS") .. "/hello"
local plain = weft.assert(weft.client({ ca_file = os.getenv("WEFT_CA") }))
local hooked = plain:with({ interceptors = { function(chain) return chain:proceed() end } })

local function work()
  for i = 1, 2000 do
    local options = { stream = i % 7 == 0, headers = { number = i } }
    if i % 10 == 0 then
      options.method, options.body = "POST", function(sink) return sink:write("hello") end
    end
    assert(weft.assert((i % 11 == 0 and hooked or plain):request(url, options)):text() == "hello")
  end
  return true
end

local function peak_kib()
  local file = assert(io.open("/proc/self/status"))
  local status = file:read("*a")
  file:close()
  return tonumber(status:match("VmHWM:%s*(%d+)"))
end

local peaks = {}
for round = 1, 10 do
  local tasks = {}
  for i = 1, 50 do
    tasks[i] = weft.spawn(work)
  end
  for _, task in ipairs(tasks) do
    weft.assert(task:join())
  end
  peaks[round] = peak_kib()
  print(("%7d calls: peak %d KiB"):format(round * 100000, peaks[round]))
  io.stdout:flush()
end
assert(peaks[10] - peaks[3] < 4096, "memory grew")
