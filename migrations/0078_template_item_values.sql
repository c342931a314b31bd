-- What a free item is worth, in minor units.
ALTER TABLE templates ADD COLUMN item_value BIGINT;
