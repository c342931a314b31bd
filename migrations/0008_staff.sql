CREATE TABLE IF NOT EXISTS staff (
    shop_id    BIGINT UNSIGNED NOT NULL,
    account_id BIGINT UNSIGNED NOT NULL,
    role       VARCHAR(16)     NOT NULL,
    -- Where a cashier works; NULL for anywhere.
    branch_id  BIGINT UNSIGNED,
    PRIMARY KEY (shop_id, account_id),
    KEY by_account (account_id, shop_id),
    FOREIGN KEY (shop_id) REFERENCES shops (id),
    FOREIGN KEY (account_id) REFERENCES accounts (id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
