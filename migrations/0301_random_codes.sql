-- The codes that release 1 drew at random, which no key turns into their coupons' ids.
CREATE TABLE IF NOT EXISTS random_codes (
    code      VARBINARY(32)   NOT NULL PRIMARY KEY,
    coupon_id BIGINT UNSIGNED NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
