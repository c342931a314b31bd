-- What each running `dibs serve` last said of itself. It is only shown: nothing depends on it.
CREATE TABLE IF NOT EXISTS nodes (
    name    VARCHAR(255) NOT NULL PRIMARY KEY,
    -- JSON.
    report  MEDIUMTEXT   NOT NULL,
    seen_at DATETIME(3)  NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
