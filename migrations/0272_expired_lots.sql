-- The rows of coupon_lots whose expiry has come. They find the coupons that expired in a period, and
-- grow no faster than the coupons do.
CREATE TABLE IF NOT EXISTS expired_lots (
    shop_id      BIGINT UNSIGNED NOT NULL,
    due_at       DATETIME(3)     NOT NULL,
    first_coupon BIGINT UNSIGNED NOT NULL,
    last_coupon  BIGINT UNSIGNED NOT NULL,
    template_id  BIGINT UNSIGNED NOT NULL,
    PRIMARY KEY (shop_id, due_at, first_coupon)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
