-- The account that a shop's sign-in links open for each of its own customer ids.
CREATE TABLE IF NOT EXISTS shop_customers (
    shop_id    BIGINT UNSIGNED NOT NULL,
    customer   VARBINARY(512)  NOT NULL,
    account_id BIGINT UNSIGNED NOT NULL,
    PRIMARY KEY (shop_id, customer),
    KEY by_account (account_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
