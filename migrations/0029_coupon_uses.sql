-- Every order that a coupon has paid for.
CREATE TABLE IF NOT EXISTS coupon_uses (
    coupon_id     BIGINT UNSIGNED NOT NULL,
    redemption_id BIGINT UNSIGNED NOT NULL,
    template_id   BIGINT UNSIGNED NOT NULL,
    discount      BIGINT          NOT NULL,
    -- 1, or NULL once the coupon was restored. With it, the key allows one standing use.
    is_standing   BOOLEAN,
    PRIMARY KEY (coupon_id, redemption_id),
    UNIQUE KEY one_order_a_coupon (coupon_id, is_standing)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
