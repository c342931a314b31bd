-- The coupons that are in the wallet of an account which is not their holder, such as those sent to
-- its address. The index by holder finds the others.
CREATE TABLE IF NOT EXISTS wallet_entries (
    wallet_id BIGINT UNSIGNED NOT NULL,
    coupon_id BIGINT UNSIGNED NOT NULL,
    PRIMARY KEY (wallet_id, coupon_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
