-- What a series last made its next drop from, so that it can tell the merchant's changes to that drop from its own.
CREATE TABLE IF NOT EXISTS next_drops (
    series_id      BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    template_id    BIGINT UNSIGNED NOT NULL,
    -- A hash of the fields that the series gave the drop; NULL if that is not known.
    made_from      VARBINARY(32),
    -- The stock that the series gave it. Any more is a restock.
    stock          INT UNSIGNED    NOT NULL,
    -- While the series has withdrawn it, the state that it had.
    withdrawn_from VARCHAR(16)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
