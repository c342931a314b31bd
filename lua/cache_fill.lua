-- Stores a loaded value, unless the cache entry has changed since cache_get.lua read it. A writer
-- that invalidated the entry meanwhile has made the loaded value stale.
--
-- KEYS[1]  the cache entry
-- ARGV     what cache_get.lua returned, the value, and its lifetime in milliseconds
-- Returns  nothing

local key, expected, value, lifetime_ms = KEYS[1], ARGV[1], ARGV[2], ARGV[3]

if redis.call('GET', key) == expected then
  redis.call('SET', key, value, 'PX', lifetime_ms)
end
