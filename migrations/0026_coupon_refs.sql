-- Coupons that a shop issued one at a time, under its own names.
CREATE TABLE IF NOT EXISTS coupon_refs (
    shop_id   BIGINT UNSIGNED NOT NULL,
    ref       VARBINARY(512)  NOT NULL,
    coupon_id BIGINT UNSIGNED NOT NULL,
    PRIMARY KEY (shop_id, ref),
    UNIQUE KEY by_coupon (coupon_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
