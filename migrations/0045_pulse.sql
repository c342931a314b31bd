-- One row, written on the primary. Its age on a replica is how far that is behind.
CREATE TABLE IF NOT EXISTS pulse (
    id      TINYINT UNSIGNED NOT NULL PRIMARY KEY,
    beat_at DATETIME(3)      NOT NULL
) ENGINE = InnoDB;
