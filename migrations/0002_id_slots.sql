-- The last period for which each of the 1,024 id slots was handed to a node.
CREATE TABLE IF NOT EXISTS id_slots (
    slot   SMALLINT UNSIGNED NOT NULL PRIMARY KEY,
    period BIGINT UNSIGNED   NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
