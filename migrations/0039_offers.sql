CREATE TABLE IF NOT EXISTS offers (
    id         BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    sale_id    BIGINT UNSIGNED NOT NULL,
    product_id BIGINT UNSIGNED NOT NULL,
    price      BIGINT          NOT NULL,
    -- The product's price when the sale was published.
    list_price BIGINT,
    -- What publishing sets aside.
    stock      INT UNSIGNED    NOT NULL,
    per_person INT UNSIGNED    NOT NULL,
    KEY by_sale (sale_id, id),
    KEY by_product (product_id),
    FOREIGN KEY (sale_id) REFERENCES flash_sales (id),
    FOREIGN KEY (product_id) REFERENCES products (id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
