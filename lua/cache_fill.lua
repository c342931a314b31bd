-- Stores a loaded value, unless a writer deleted the entry while it was loading.
--
-- KEYS[1]  the entry
-- ARGV     what cache_get.lua returned, the value, and its lifetime in milliseconds
-- Returns  nothing

local key, seen, value, lifetime_ms = KEYS[1], ARGV[1], ARGV[2], ARGV[3]

if redis.call('GET', key) == seen then
  redis.call('SET', key, value, 'PX', lifetime_ms)
end
