-- Sorts a batch of deductions into those likely to succeed and the rest. One takes from the
-- estimates for all its lines or for none. It refuses nobody: MySQL does.
--
-- KEYS[1]  a hash of SKU to the estimate of what is available; a missing SKU has none
-- ARGV     for each deduction, its number of lines, then a SKU and a quantity for each of them
--          (at most 5,000 lines in all)
-- Returns  a 1 or 0 for each deduction, in a string

local key = KEYS[1]
local available, changed, verdicts = {}, {}, {}

local at = 1
while at <= #ARGV do
  local first, last = at + 1, at + 2 * tonumber(ARGV[at])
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
  at = last + 1
end

for sku in pairs(changed) do
  redis.call('HSET', key, sku, available[sku])
end
return table.concat(verdicts)
