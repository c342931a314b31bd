-- Increments a rate limit's counter, which expires a fixed time after its first increment.
--
-- KEYS[1]  the counter
-- ARGV[1]  its lifetime in seconds
-- Returns  nothing

local key, lifetime_seconds = KEYS[1], ARGV[1]

if redis.call('INCR', key) == 1 then
  redis.call('EXPIRE', key, lifetime_seconds)
end
