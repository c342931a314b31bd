CREATE TABLE IF NOT EXISTS api_keys (
    id           BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    shop_id      BIGINT UNSIGNED NOT NULL,
    name         VARCHAR(100)    NOT NULL,
    scope        VARCHAR(16)     NOT NULL,
    key_hash     BINARY(32)      NOT NULL,
    -- The key's last characters, to tell it by.
    hint         VARCHAR(8)      NOT NULL,
    created_at   DATETIME(3)     NOT NULL,
    last_used_at DATETIME(3),
    revoked_at   DATETIME(3),
    UNIQUE KEY by_hash (key_hash),
    KEY by_shop (shop_id, id),
    FOREIGN KEY (shop_id) REFERENCES shops (id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
