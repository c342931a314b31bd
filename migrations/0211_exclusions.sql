-- The entries that a shop has excluded. A row outlasts a change of size and a withdrawal.
CREATE TABLE IF NOT EXISTS exclusions (
    entry_id   BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    raffle_id  BIGINT UNSIGNED NOT NULL,
    -- These two are set when the entry is ranked, so that a place in line need not count it.
    draw_id    BIGINT UNSIGNED,
    entry_rank INT UNSIGNED,
    KEY by_raffle (raffle_id, entry_id),
    KEY by_rank (draw_id, entry_rank)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
