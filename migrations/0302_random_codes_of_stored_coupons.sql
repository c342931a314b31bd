-- Nobody is shown the code of a public code's use.
INSERT IGNORE INTO random_codes (code, coupon_id)
SELECT code, id FROM coupons WHERE source NOT IN ('public_code', 'automatic') /* in slices of coupons.id */;
