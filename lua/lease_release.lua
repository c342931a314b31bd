-- Ends a lease, only for the acquisition that still has it.
--
-- KEYS[1]  the lease
-- ARGV[1]  the acquisition's token
-- Returns  nothing

local key, token = KEYS[1], ARGV[1]

if redis.call('GET', key) == token then
  redis.call('DEL', key)
end
