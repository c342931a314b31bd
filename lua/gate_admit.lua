-- Sorts a batch of claims into those likely to win and the rest. It refuses nobody: MySQL does.
--
-- KEYS[1]  the estimate of remaining stock
-- KEYS[2]  a hash of holder to the estimate of coupons held; a missing count is zero
-- ARGV     the per-person limit, the keys' lifetime in seconds, then a holder for each claim
--          (at most 1,000)
-- Returns  nil if there is no gate; else the stock left and a 1 or 0 for each claim, in a string

local stock_key, counts_key = KEYS[1], KEYS[2]
local per_person, lifetime_seconds = tonumber(ARGV[1]), ARGV[2]

local remaining = tonumber(redis.call('GET', stock_key))
if not remaining then
  return nil
end

local holders = { unpack(ARGV, 3) }
if remaining <= 0 then
  return { 0, string.rep('0', #holders) }
end

local stored = redis.call('HMGET', counts_key, unpack(holders))
local counts, verdicts, writes = {}, {}, {}
for index, holder in ipairs(holders) do
  local count = counts[holder] or tonumber(stored[index]) or 0
  if remaining > 0 and count < per_person then
    remaining = remaining - 1
    counts[holder] = count + 1
    writes[#writes + 1] = holder
    writes[#writes + 1] = count + 1
    verdicts[index] = '1'
  else
    verdicts[index] = '0'
  end
end

if #writes > 0 then
  redis.call('SET', stock_key, remaining, 'EX', lifetime_seconds)
  redis.call('HSET', counts_key, unpack(writes))
  redis.call('EXPIRE', counts_key, lifetime_seconds)
end
return { remaining, table.concat(verdicts) }
