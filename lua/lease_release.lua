-- Releases a lease if the caller still holds it. After it expires, another node may hold it.
--
-- KEYS[1]  the lease
-- ARGV[1]  the token that the caller acquired it with
-- Returns  nothing

local key, token = KEYS[1], ARGV[1]

if redis.call('GET', key) == token then
  redis.call('DEL', key)
end
