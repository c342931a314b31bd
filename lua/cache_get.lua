-- Reads a cached value. On a miss it stores a lease (a unique token) in the value's place.
-- Invalidation deletes the lease, which tells cache_fill.lua not to store a stale value.
--
-- KEYS[1]  the cache entry
-- ARGV     a new lease, and its lifetime in milliseconds
-- Returns  the entry: a value, an earlier reader's lease, or the new lease

local key, lease, lifetime_ms = KEYS[1], ARGV[1], ARGV[2]

local entry = redis.call('GET', key)
if entry then
  return entry
end
redis.call('SET', key, lease, 'PX', lifetime_ms)
return lease
