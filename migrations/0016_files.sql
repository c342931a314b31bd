CREATE TABLE IF NOT EXISTS files (
    id          BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    bytes       BIGINT UNSIGNED NOT NULL,
    -- Set until something refers to the file. One that stays unclaimed is swept away.
    loose_since DATETIME(3),
    KEY by_looseness (loose_since)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
