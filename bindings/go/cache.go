package weft

// #include "shim.h"
import "C"

import (
	"cmp"
	"runtime"
)

// Cache is a private response cache, by RFC 9111. Any number of transports may share one.
type Cache struct{ handle *C.weft_cache }

// CacheOptions is the argument of [OpenCache].
type CacheOptions struct {
	Directory      string // Other processes may share it. Empty keeps to memory.
	MaxMemoryBytes uint64 // Default: 16 MiB.
	MaxDiskBytes   uint64 // Default: 256 MiB.
}

// OpenCache opens a cache, and makes its directory if need be.
func OpenCache(o CacheOptions) (*Cache, error) {
	memory := C.uint64_t(cmp.Or(o.MaxMemoryBytes, C.WEFT_CACHE_DEFAULT_MEMORY_BYTES))
	disk := C.uint64_t(cmp.Or(o.MaxDiskBytes, C.WEFT_CACHE_DEFAULT_DISK_BYTES))
	var handle *C.weft_cache
	if err := check(func(failure **C.weft_error) C.weft_status {
		return C.weft_cache_open(lendOptional(o.Directory), memory, disk, &handle, failure)
	}); err != nil {
		return nil, err
	}
	cache := &Cache{handle}
	runtime.AddCleanup(cache, func(h *C.weft_cache) { C.weft_cache_release(h) }, handle)
	return cache, nil
}

// UseCache stores responses in cache. Default: nil, none.
func UseCache(cache *Cache) Option {
	return func(c *config) {
		C.weft_client_builder_set_cache(c.builder, cmp.Or(cache, &Cache{}).handle)
		runtime.KeepAlive(cache)
	}
}

// Flush returns once every response that was read to its end is on disk. Call it before exiting.
func (c *Cache) Flush() error {
	defer runtime.KeepAlive(c)
	return check(func(failure **C.weft_error) C.weft_status { return C.weft_cache_flush(c.handle, failure) })
}

// Remove drops whatever is stored for a URL.
func (c *Cache) Remove(rawURL string) error {
	defer runtime.KeepAlive(c)
	return check(func(failure **C.weft_error) C.weft_status {
		return C.weft_cache_remove(c.handle, lend(rawURL), failure)
	})
}

// Clear drops every stored response.
func (c *Cache) Clear() error {
	defer runtime.KeepAlive(c)
	return check(func(failure **C.weft_error) C.weft_status { return C.weft_cache_evict_all(c.handle, failure) })
}

// URLs lists those that have a stored response, sorted.
func (c *Cache) URLs() ([]string, error) {
	defer runtime.KeepAlive(c)
	var listing *C.weft_cache_listing
	if err := check(func(failure **C.weft_error) C.weft_status { return C.weft_cache_list(c.handle, &listing, failure) }); err != nil {
		return nil, err
	}
	defer C.weft_cache_listing_release(listing)
	var count C.size_t
	first := C.weft_cache_listing_urls(listing, &count)
	return texts(first, count), nil
}

// CacheStats has counts since the cache was opened, and its two sizes.
type CacheStats struct {
	Requests, NetworkRequests, Hits              uint64
	WritesCommitted, WritesAbandoned, DiskFaults uint64
	MemoryBytes, DiskBytes                       uint64
}

// Stats returns the current figures.
func (c *Cache) Stats() CacheStats {
	defer runtime.KeepAlive(c)
	count := func(s C.weft_cache_statistic) uint64 { return uint64(C.weft_cache_count(c.handle, s)) }
	return CacheStats{
		count(C.WEFT_CACHE_REQUESTS), count(C.WEFT_CACHE_NETWORK_REQUESTS), count(C.WEFT_CACHE_HITS),
		count(C.WEFT_CACHE_WRITES_COMMITTED), count(C.WEFT_CACHE_WRITES_ABANDONED), count(C.WEFT_CACHE_DISK_FAULTS),
		count(C.WEFT_CACHE_MEMORY_BYTES), count(C.WEFT_CACHE_DISK_BYTES),
	}
}

// CacheStatus says where a response came from.
type CacheStatus int32

// CacheNone means that no cache saw the call, and CacheValidated that the server answered 304.
const (
	CacheNone      CacheStatus = C.WEFT_CACHE_NONE
	CacheMiss      CacheStatus = C.WEFT_CACHE_MISS
	CacheHit       CacheStatus = C.WEFT_CACHE_HIT
	CacheValidated CacheStatus = C.WEFT_CACHE_VALIDATED
	CacheStale     CacheStatus = C.WEFT_CACHE_STALE
)

func (s CacheStatus) String() string {
	return C.GoString(C.weft_cache_status_name(C.weft_cache_status(s)))
}
