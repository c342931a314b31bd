-- A list as it was read, up to 1,000 rows at a time.
CREATE TABLE IF NOT EXISTS distribution_batches (
    distribution_id BIGINT UNSIGNED NOT NULL,
    reading_id      BIGINT UNSIGNED NOT NULL,
    last_row        INT UNSIGNED    NOT NULL,
    -- JSON.
    content         MEDIUMBLOB      NOT NULL,
    -- The ids of this batch's coupons lie between these two.
    first_coupon    BIGINT UNSIGNED NOT NULL DEFAULT 0,
    last_coupon     BIGINT UNSIGNED NOT NULL DEFAULT 0,
    PRIMARY KEY (distribution_id, reading_id, last_row)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
