-- Calendar days in the shop's zone. At most one of this and `valid_hours` is set.
ALTER TABLE templates ADD COLUMN valid_days INT UNSIGNED;
