-- Adds one to a count that lapses a fixed time after its first addition.
--
-- KEYS[1]  the count
-- ARGV[1]  its lifetime in seconds
-- Returns  nothing

local key, lifetime_seconds = KEYS[1], ARGV[1]

if redis.call('INCR', key) == 1 then
  redis.call('EXPIRE', key, lifetime_seconds)
end
