-- Extends a lease if the caller still holds it. After it expires, another node may hold it.
--
-- KEYS[1]  the lease
-- ARGV     the token that the caller acquired it with, and the new lifetime in milliseconds
-- Returns  1 if it was extended, else 0

local key, token, lifetime_ms = KEYS[1], ARGV[1], ARGV[2]

if redis.call('GET', key) == token then
  return redis.call('PEXPIRE', key, lifetime_ms)
end
return 0
