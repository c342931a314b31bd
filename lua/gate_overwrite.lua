-- Overwrites a gate's estimates of the stock, and of the counts of one batch's accounts, with the
-- values just read from MySQL.
--
-- KEYS     as in gate_admit.lua
-- ARGV     the remaining stock, the keys' lifetime in seconds, then pairs of account and count
--          (at most 1,000)
-- Returns  nothing

local stock_key, counts_key = KEYS[1], KEYS[2]
local remaining, lifetime_seconds = ARGV[1], ARGV[2]

redis.call('SET', stock_key, remaining, 'EX', lifetime_seconds)
if #ARGV > 2 then
  redis.call('HSET', counts_key, unpack(ARGV, 3))
  redis.call('EXPIRE', counts_key, lifetime_seconds)
end
