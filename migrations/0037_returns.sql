CREATE TABLE IF NOT EXISTS returns (
    shop_id       BIGINT UNSIGNED NOT NULL,
    deduction_ref VARBINARY(512)  NOT NULL,
    ref           VARBINARY(512)  NOT NULL,
    -- JSON: how many of each SKU.
    content       MEDIUMTEXT      NOT NULL,
    PRIMARY KEY (shop_id, deduction_ref, ref)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
