-- Debian's lua-curl, which binds libcurl's easy interface only, and so makes one call at a time.
local curl = require("curl")
local workload = require("workload")

local options = workload.options
local status, http, content_type, size

local easy = curl.easy_init()
easy:setopt(curl.OPT_NOSIGNAL, 1)
easy:setopt(curl.OPT_CAINFO, options.ca)
if options.http == 1 then
  easy:setopt(curl.OPT_HTTP_VERSION, curl.HTTP_VERSION_1_1)
end
easy:setopt(curl.OPT_BUFFERSIZE, 256 * 1024)
easy:setopt(curl.OPT_WRITEFUNCTION, function(_, length)
  size = size + length
  return length
end)
-- The binding has no getinfo, so the head is read here.
easy:setopt(curl.OPT_HEADERFUNCTION, function(line, length)
  if not status then
    local major, code = line:match("^HTTP/(%d)%S* (%d+)")
    http, status = tonumber(major), tonumber(code)
  elseif not content_type then
    content_type = line:match("^[Cc]ontent%-[Tt]ype: (%S+)")
  end
  return length
end)

workload.measure(curl._VERSION .. ", " .. curl.version():match("%S+"), function(url)
  status, http, content_type, size = nil, nil, nil, 0
  easy:setopt(curl.OPT_URL, url)
  easy:setopt(curl.OPT_HTTPHEADER, {
    "accept: " .. workload.ACCEPT,
    "authorization: " .. workload.AUTHORIZATION,
    "user-agent: " .. workload.USER_AGENT,
  })
  local code, message = easy:perform()
  assert(code == 0, message)
  return status, http, content_type, size
end)
