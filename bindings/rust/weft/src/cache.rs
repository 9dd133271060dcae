//! The response cache.

use crate::abi::{constants, items, path_slice, slice, FromAbi, Handle, ABSENT};
use crate::error::{attempt, create, Result};
use crate::sys;
use std::path::Path;

constants! {
    /// Where a response came from.
    CacheStatus {
        /// No cache saw the call.
        None = WEFT_CACHE_NONE,
        Miss = WEFT_CACHE_MISS,
        Hit = WEFT_CACHE_HIT,
        /// Stored, and confirmed by the server with a 304.
        Validated = WEFT_CACHE_VALIDATED,
        /// Stored and stale, as the request or the response allowed.
        Stale = WEFT_CACHE_STALE,
    }
}

constants! {
    /// A count since the cache was opened, or one of its two sizes.
    CacheStatistic {
        Requests = WEFT_CACHE_REQUESTS,
        NetworkRequests = WEFT_CACHE_NETWORK_REQUESTS,
        Hits = WEFT_CACHE_HITS,
        WritesCommitted = WEFT_CACHE_WRITES_COMMITTED,
        WritesAbandoned = WEFT_CACHE_WRITES_ABANDONED,
        DiskFaults = WEFT_CACHE_DISK_FAULTS,
        MemoryBytes = WEFT_CACHE_MEMORY_BYTES,
        DiskBytes = WEFT_CACHE_DISK_BYTES,
    }
}

/// A private cache, by RFC 9111. With a directory, its methods and its last drop wait for the disk.
#[derive(Clone, Debug)]
pub struct Cache {
    pub(crate) raw: Handle<sys::weft_cache>,
}

impl Cache {
    /// A cache of up to `max_bytes` that ends with the process.
    pub fn in_memory(max_bytes: u64) -> Result<Cache> {
        Cache::new(None, max_bytes, 0)
    }

    /// A cache in memory and in `directory`, which is made if need be. Processes may share it.
    pub fn open(directory: impl AsRef<Path>, memory_bytes: u64, disk_bytes: u64) -> Result<Cache> {
        Cache::new(Some(directory.as_ref()), memory_bytes, disk_bytes)
    }

    fn new(directory: Option<&Path>, memory: u64, disk: u64) -> Result<Cache> {
        let path = directory.map_or(ABSENT, path_slice);
        // SAFETY: the path is copied, and the new cache is ours.
        let raw = unsafe { create(|out, e| sys::weft_cache_open(path, memory, disk, out, e)) }?;
        Ok(Cache { raw })
    }

    /// Reads one statistic.
    pub fn count(&self, statistic: CacheStatistic) -> u64 {
        // SAFETY: the cache is live.
        unsafe { sys::weft_cache_count(self.raw.ptr(), statistic as i32) }
    }

    /// The URLs that have a stored response, sorted.
    pub fn urls(&self) -> Result<Vec<String>> {
        // SAFETY: the cache is live. The listing is ours, and lends the URLs, which are copied.
        unsafe {
            let listing = create(|out, error| sys::weft_cache_list(self.raw.ptr(), out, error))?;
            let urls = items(&listing, sys::weft_cache_listing_urls);
            Ok(urls.iter().map(|url| String::from_abi(*url)).collect())
        }
    }

    /// Removes whatever is stored for `url`.
    pub fn remove(&self, url: impl AsRef<str>) -> Result<()> {
        // SAFETY: the cache is live, and keeps no pointer to the URL.
        unsafe {
            attempt(|error| sys::weft_cache_remove(self.raw.ptr(), slice(url.as_ref()), error))
        }
    }

    /// Removes every stored response.
    pub fn evict_all(&self) -> Result<()> {
        // SAFETY: the cache is live.
        unsafe { attempt(|error| sys::weft_cache_evict_all(self.raw.ptr(), error)) }
    }

    /// Returns once every response that was read to its end is in the directory.
    pub fn flush(&self) -> Result<()> {
        // SAFETY: the cache is live.
        unsafe { attempt(|error| sys::weft_cache_flush(self.raw.ptr(), error)) }
    }
}
