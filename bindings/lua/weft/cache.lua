local class = require("weft.class")
local core = require("weft.core")
local errors = require("weft.error")

---@class weft.CacheOptions
---@field directory? string Without one, the cache is in memory alone.
---@field max_memory_bytes? integer Default: 16 MiB.
---@field max_disk_bytes? integer Default: 256 MiB.
local OPTIONS = errors.names("directory max_memory_bytes max_disk_bytes")

--- A response cache. With a directory, its own methods wait for the disk without yielding.
---@class weft.Cache: weft.Object
local Cache = class("weft.Cache")

--- Returns once every response that was read to its end is in the directory.
---@return true?, weft.Error?
function Cache:flush()
  return core.cache_flush(self._handle)
end

---@return string[]?, weft.Error?
function Cache:urls()
  return core.cache_urls(self._handle)
end

---@param url string|weft.Url
---@return true?, weft.Error?
function Cache:remove(url)
  return core.cache_remove(self._handle, tostring(url))
end

---@return true?, weft.Error?
function Cache:clear()
  return core.cache_clear(self._handle)
end

--- Has requests, network_requests, hits, writes_committed, writes_abandoned, disk_faults,
--- memory_bytes and disk_bytes.
---@return table<string, integer>
function Cache:stats()
  return core.cache_stats(self._handle)
end

return function(options)
  options = errors.check_options(options, OPTIONS)
  local handle, err = core.cache_open(options.directory, options.max_memory_bytes, options.max_disk_bytes)
  return handle and setmetatable({ _handle = handle }, Cache), err
end
