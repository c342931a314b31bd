-- Corrects one estimate of stock, unless a batch has changed it since it was found wrong.
--
-- KEYS[1]  a stall's remaining stock, or a shop's hash of SKUs
-- ARGV     the wrong estimate, the right one, and for a hash the SKU
-- Returns  1 if it was corrected, else 0

local key, wrong, right, sku = KEYS[1], ARGV[1], ARGV[2], ARGV[3]

if sku and redis.call('HGET', key, sku) == wrong then
  redis.call('HSET', key, sku, right)
elseif not sku and redis.call('GET', key) == wrong then
  redis.call('SET', key, right, 'KEEPTTL')
else
  return 0
end
return 1
