-- The entries that were withdrawn. Whoever enters again gets the same id back.
CREATE TABLE IF NOT EXISTS withdrawn_entries (
    account_id BIGINT UNSIGNED NOT NULL,
    -- The id of the draw, or the lowest of those of a product's sizes.
    raffle_id  BIGINT UNSIGNED NOT NULL,
    entry_id   BIGINT UNSIGNED NOT NULL,
    PRIMARY KEY (account_id, raffle_id),
    KEY by_raffle (raffle_id),
    UNIQUE KEY by_entry (entry_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
