CREATE TABLE IF NOT EXISTS refunds (
    redemption_id BIGINT UNSIGNED NOT NULL,
    ref           VARBINARY(512)  NOT NULL,
    amount        BIGINT          NOT NULL,
    -- JSON: the refund as it was answered.
    content       MEDIUMTEXT      NOT NULL,
    created_at    DATETIME(3)     NOT NULL,
    PRIMARY KEY (redemption_id, ref)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
