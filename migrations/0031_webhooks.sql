CREATE TABLE IF NOT EXISTS webhooks (
    id         BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    shop_id    BIGINT UNSIGNED NOT NULL,
    url        VARCHAR(2000)   NOT NULL,
    -- JSON: the types of event that it gets; empty for all.
    events     TEXT            NOT NULL,
    -- Signing needs it whole, so it cannot be hashed.
    secret     VARCHAR(100)    NOT NULL,
    created_at DATETIME(3)     NOT NULL,
    KEY by_shop (shop_id, id),
    FOREIGN KEY (shop_id) REFERENCES shops (id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
