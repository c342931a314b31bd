CREATE TABLE IF NOT EXISTS unsubscribes (
    shop_id BIGINT UNSIGNED NOT NULL,
    email   VARBINARY(254)  NOT NULL,
    PRIMARY KEY (shop_id, email)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
