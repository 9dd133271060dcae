-- weft's Lua binding: tasks for concurrent calls, and plain blocking calls otherwise.
local weft = require("weft")
local workload = require("workload")

local options = workload.options
local client = assert(weft.client({
  ca_file = options.ca,
  protocols = options.http == 1 and "http/1.1" or nil,
  max_calls = options.limit,
  max_calls_per_host = options.limit,
}))
-- A large body is read piece by piece, as the other drivers read it.
local stream = options.expect > 1024 * 1024

local function fetch(url)
  local response = assert(client:get(url, {
    headers = {
      accept = workload.ACCEPT,
      authorization = workload.AUTHORIZATION,
      ["user-agent"] = workload.USER_AGENT,
    },
    stream = stream,
  }))
  local size = 0
  if stream then
    for piece in response:chunks() do
      size = size + #piece
    end
  else
    size = #response.body
  end
  return response.status, response.protocol == "h2" and 2 or 1, response:header("content-type"), size
end

local function concurrently(count, work)
  local tasks = {}
  for i = 1, count do
    tasks[i] = weft.spawn(work)
  end
  for _, task in ipairs(tasks) do
    local _, err = task:join()
    assert(not err, err)
  end
end

workload.measure("weft " .. weft.version, fetch, options.mode == "async" and concurrently or nil)
