-- Corrects one estimate of stock, unless a batch has changed it since the reconciler read it.
--
-- KEYS[1]  the remaining stock of a drop or an offer, or a shop's hash of SKU to available stock
-- ARGV     the stale estimate, the correct value, and for a hash the SKU
-- Returns  1 if it was corrected, else 0

local key, stale, correct, sku = KEYS[1], ARGV[1], ARGV[2], ARGV[3]

if sku and redis.call('HGET', key, sku) == stale then
  redis.call('HSET', key, sku, correct)
elseif not sku and redis.call('GET', key) == stale then
  redis.call('SET', key, correct, 'KEEPTTL')
else
  return 0
end
return 1
