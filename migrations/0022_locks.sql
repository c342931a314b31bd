-- Rows that exist only to be locked.
CREATE TABLE IF NOT EXISTS locks (
    purpose VARBINARY(16)   NOT NULL,
    id      BIGINT UNSIGNED NOT NULL,
    PRIMARY KEY (purpose, id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
