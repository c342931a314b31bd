CREATE TABLE IF NOT EXISTS redemptions (
    id           BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    shop_id      BIGINT UNSIGNED NOT NULL,
    ref          VARBINARY(512)  NOT NULL,
    state        VARBINARY(16)   NOT NULL,
    holder       VARBINARY(600),
    branch_id    BIGINT UNSIGNED,
    account_id   BIGINT UNSIGNED,
    is_at_till   BOOLEAN         NOT NULL,
    -- JSON: each line with its share of the discount, and each code with its own.
    price        MEDIUMTEXT      NOT NULL,
    -- JSON: the coupon behind each code.
    uses         TEXT            NOT NULL,
    total        BIGINT          NOT NULL,
    discount     BIGINT          NOT NULL,
    refunded     BIGINT          NOT NULL,
    created_at   DATETIME(3)     NOT NULL,
    -- NULL unless the state is held.
    held_until   DATETIME(3),
    confirmed_at DATETIME(3),
    UNIQUE KEY by_ref (shop_id, ref),
    KEY by_shop (shop_id, id),
    KEY by_lapse (held_until),
    CONSTRAINT never_over_refunded CHECK (refunded BETWEEN 0 AND total)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
