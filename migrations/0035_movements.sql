-- Every change to a product's stock. Rows are only ever added.
CREATE TABLE IF NOT EXISTS movements (
    product_id  BIGINT UNSIGNED NOT NULL,
    number      BIGINT UNSIGNED NOT NULL,
    kind        VARBINARY(16)   NOT NULL,
    -- Negative when units went out.
    quantity    INT             NOT NULL,
    available   INT UNSIGNED    NOT NULL,
    -- A deduction's reference, a sale's name, or what the merchant wrote.
    note        VARBINARY(512)  NOT NULL,
    happened_at DATETIME(3)     NOT NULL,
    PRIMARY KEY (product_id, number)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
