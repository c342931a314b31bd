-- The drops that a series has ever withdrawn. They have lost their occurrence, but are still its copies.
CREATE TABLE IF NOT EXISTS withdrawn_drops (
    template_id BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    series_id   BIGINT UNSIGNED NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
