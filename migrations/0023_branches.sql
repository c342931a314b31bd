CREATE TABLE IF NOT EXISTS branches (
    id        BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    shop_id   BIGINT UNSIGNED NOT NULL,
    name      VARCHAR(100)    COLLATE utf8mb4_unicode_520_ci NOT NULL,
    is_closed BOOLEAN         NOT NULL,
    UNIQUE KEY by_name (shop_id, name),
    FOREIGN KEY (shop_id) REFERENCES shops (id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
