-- Predicts which deductions of a batch will succeed, and subtracts those from Redis's estimates of
-- a shop's product stock. A deduction is subtracted for all of its lines or for none. Only MySQL
-- can refuse a deduction.
--
-- KEYS[1]  a hash of SKU to the estimate of what is available; missing means zero
-- ARGV     for each deduction, its number of lines, then a SKU and a quantity for each of them
--          (at most 5,000 lines in all)
-- Returns  a string with a character for each deduction: 1 if it is likely to succeed, else 0

local key = KEYS[1]
local available, changed, verdicts = {}, {}, {}

local position = 1
while position <= #ARGV do
  local first, last = position + 1, position + 2 * tonumber(ARGV[position])
  local fits = true
  for line = first, last, 2 do
    local sku = ARGV[line]
    available[sku] = available[sku] or tonumber(redis.call('HGET', key, sku)) or 0
    fits = fits and tonumber(ARGV[line + 1]) <= available[sku]
  end
  if fits then
    for line = first, last, 2 do
      local sku = ARGV[line]
      available[sku] = available[sku] - tonumber(ARGV[line + 1])
      changed[sku] = true
    end
  end
  verdicts[#verdicts + 1] = fits and '1' or '0'
  position = last + 1
end

for sku in pairs(changed) do
  redis.call('HSET', key, sku, available[sku])
end
return table.concat(verdicts)
