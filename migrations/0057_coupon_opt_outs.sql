-- The coupons whose rows in a list refused marketing. No message is sent about them.
CREATE TABLE IF NOT EXISTS coupon_opt_outs (
    coupon_id       BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    distribution_id BIGINT UNSIGNED NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
