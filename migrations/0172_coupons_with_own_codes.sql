-- A copy of the coupon's own code, so that showing a coupon needs no join. It has no index.
ALTER TABLE coupons ADD COLUMN own_code VARBINARY(255);
