CREATE TABLE IF NOT EXISTS audits (
    id          BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
    finished_at DATETIME(3)     NOT NULL,
    mismatches  INT UNSIGNED    NOT NULL,
    -- JSON: the first few of them.
    named       MEDIUMTEXT      NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
