CREATE TABLE IF NOT EXISTS activity (
    id          BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    shop_id     BIGINT UNSIGNED NOT NULL,
    -- Both NULL when Dibs itself acted.
    account_id  BIGINT UNSIGNED,
    key_id      BIGINT UNSIGNED,
    template_id BIGINT UNSIGNED,
    -- JSON: the action and its particulars.
    event       TEXT            NOT NULL,
    happened_at DATETIME(3)     NOT NULL,
    KEY by_shop (shop_id, id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
