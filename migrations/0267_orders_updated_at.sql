-- NULL stands for the time at which the row was made, so no stored row is rewritten.
ALTER TABLE orders ADD COLUMN updated_at DATETIME(3);
