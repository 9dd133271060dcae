-- What the Lua drivers share: the command line, the checks and the report. It runs on LuaJIT, for
-- the clock. bench/README.md describes the protocol. Any failure ends the process.
local ffi = require("ffi")

ffi.cdef([[
typedef struct { long seconds, nanoseconds; } bench_timespec;
int clock_gettime(int clock, bench_timespec *time);
]])
local MONOTONIC, PROCESS_CPU = 1, 2
local time = ffi.new("bench_timespec")

local function seconds(clock)
  ffi.C.clock_gettime(clock, time)
  return tonumber(time.seconds) + tonumber(time.nanoseconds) * 1e-9
end

local options = {}
for _, argument in ipairs(arg) do
  local key, value = argument:match("^(%w+)=(.*)$")
  options[assert(key, "arguments are KEY=VALUE")] = tonumber(value) or value
end

local workload = {
  options = options,
  ACCEPT = "application/json",
  AUTHORIZATION = "Bearer 6f1c0b9e4d7a42c8b35e90f1a7d2c4e8",
  USER_AGENT = "inventory-sync/2.4 (linux; x86_64)",
}

local function run(calls, fetch, concurrently)
  local latencies, begun = ffi.new("float[?]", calls), 0
  concurrently(math.min(options.concurrency, calls), function()
    while begun < calls do
      local index, started = begun, seconds(MONOTONIC)
      begun = begun + 1
      local status, http, content_type, size = fetch(options.url .. index % options.paths)
      if status ~= 200 or http ~= options.http or not content_type or size ~= options.expect then
        error(("wrong response: HTTP/%s %s, %s bytes of %s"):format(http, status, size, content_type))
      end
      latencies[index] = seconds(MONOTONIC) - started
    end
  end)
  return latencies
end

local function alone(count, work)
  assert(count <= 1, "this driver makes one call at a time")
  work()
end

--- Runs the warm-up and the measured calls, and prints the report.
-- `fetch(url)` returns the status, the major HTTP version, the content type and the body's size.
-- `concurrently(count, work)` runs `count` copies of `work` to their ends; a serial driver omits it.
function workload.measure(version, fetch, concurrently)
  run(options.warmup, fetch, concurrently or alone)

  local cpu, wall = seconds(PROCESS_CPU), seconds(MONOTONIC)
  local latencies = run(options.calls, fetch, concurrently or alone)
  wall, cpu = seconds(MONOTONIC) - wall, seconds(PROCESS_CPU) - cpu
  local peak = assert(io.open("/proc/self/status")):read("*a"):match("VmHWM:%s*(%d+)")

  local sorted = {}
  for i = 1, options.calls do
    sorted[i] = latencies[i - 1]
  end
  table.sort(sorted)
  assert(sorted[1] > 0, "a call never finished")
  local function percentile(percent)
    return sorted[math.floor(#sorted * percent / 100) + 1]
  end
  local report = '{"wall":%.9f,"cpu":%.9f,"p50":%.9f,"p99":%.9f,"peak_kib":%s,"version":"%s"}'
  print(report:format(wall, cpu, percentile(50), percentile(99), peak, version .. ", " .. jit.version))
end

return workload
