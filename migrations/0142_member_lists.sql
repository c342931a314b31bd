CREATE TABLE IF NOT EXISTS member_lists (
    id         BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    shop_id    BIGINT UNSIGNED NOT NULL,
    name       VARCHAR(100)    NOT NULL,
    -- Names its rows in `members`. An upload that replaces the list fills a new one, and then puts it here.
    generation BIGINT UNSIGNED NOT NULL,
    members    INT UNSIGNED    NOT NULL,
    -- The last number that was given to one of its uploads, or to a change in `member_changes`.
    last_turn  BIGINT UNSIGNED NOT NULL,
    created_at DATETIME(3)     NOT NULL,
    KEY by_shop (shop_id, id),
    FOREIGN KEY (shop_id) REFERENCES shops (id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
