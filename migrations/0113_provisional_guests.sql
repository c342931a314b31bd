-- The guests that the sweep has yet to keep or delete.
CREATE TABLE IF NOT EXISTS provisional_guests (
    account_id BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    -- When its session was last used, to within an hour and a half.
    seen_at    DATETIME(3)     NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
