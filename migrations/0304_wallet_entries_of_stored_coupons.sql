INSERT IGNORE INTO wallet_entries (wallet_id, coupon_id)
SELECT wallet_id, id FROM coupons FORCE INDEX (PRIMARY)
WHERE wallet_id IS NOT NULL AND NOT holder <=> CONCAT('account:', wallet_id) /* in slices of coupons.id */;
