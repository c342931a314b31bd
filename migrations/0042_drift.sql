-- How often the reconciler has had to repair each kind of copy.
CREATE TABLE IF NOT EXISTS drift (
    kind    VARCHAR(16)     NOT NULL PRIMARY KEY,
    repairs BIGINT UNSIGNED NOT NULL,
    last_at DATETIME(3)     NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
