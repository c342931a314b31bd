CREATE TABLE IF NOT EXISTS deductions (
    shop_id    BIGINT UNSIGNED NOT NULL,
    ref        VARBINARY(512)  NOT NULL,
    -- JSON: for each SKU, how many were taken and how many have come back.
    content    MEDIUMTEXT      NOT NULL,
    created_at DATETIME(3)     NOT NULL,
    PRIMARY KEY (shop_id, ref)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
