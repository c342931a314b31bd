-- Predicts which claims of a batch will win, and subtracts those from the gate: Redis's estimate
-- of a drop's or an offer's stock and per-person counts. Only MySQL can refuse a claim; the
-- prediction just keeps likely losers from waiting for the stock row's lock.
--
-- KEYS[1]  the estimate of remaining stock
-- KEYS[2]  a hash of account to the estimate of the units that it holds; missing means zero
-- ARGV     the per-person limit, the keys' lifetime in seconds, then an account and a quantity for
--          each claim (at most 1,000)
-- Returns  nil if there is no gate; else the stock left, and a string with a character for each
--          claim: 1 if it is likely to win, else 0

local stock_key, counts_key = KEYS[1], KEYS[2]
local per_person, lifetime_seconds = tonumber(ARGV[1]), ARGV[2]

local remaining = tonumber(redis.call('GET', stock_key))
if not remaining then
  return nil
end

local claim_count = (#ARGV - 2) / 2
if remaining <= 0 then
  return { 0, string.rep('0', claim_count) }
end

local accounts = {}
for index = 1, claim_count do
  accounts[index] = ARGV[2 * index + 1]
end

local stored_counts = redis.call('HMGET', counts_key, unpack(accounts))
local counts, predictions, writes = {}, {}, {}
for index, account in ipairs(accounts) do
  local quantity = tonumber(ARGV[2 * index + 2])
  local count = (counts[account] or tonumber(stored_counts[index]) or 0) + quantity
  if quantity <= remaining and count <= per_person then
    remaining = remaining - quantity
    counts[account] = count
    writes[#writes + 1] = account
    writes[#writes + 1] = count
    predictions[index] = '1'
  else
    predictions[index] = '0'
  end
end

if #writes > 0 then
  redis.call('SET', stock_key, remaining, 'EX', lifetime_seconds)
  redis.call('HSET', counts_key, unpack(writes))
  redis.call('EXPIRE', counts_key, lifetime_seconds)
end
return { remaining, table.concat(predictions) }
