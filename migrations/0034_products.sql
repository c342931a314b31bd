CREATE TABLE IF NOT EXISTS products (
    id         BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    shop_id    BIGINT UNSIGNED NOT NULL,
    sku        VARBINARY(256)  NOT NULL,
    name       VARCHAR(100)    COLLATE utf8mb4_unicode_520_ci NOT NULL,
    price      BIGINT          NOT NULL,
    picture_id BIGINT UNSIGNED,
    UNIQUE KEY by_sku (shop_id, sku),
    KEY by_shop (shop_id, id),
    FOREIGN KEY (shop_id) REFERENCES shops (id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
