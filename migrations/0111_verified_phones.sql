CREATE TABLE IF NOT EXISTS verified_phones (
    phone      VARBINARY(16)   NOT NULL PRIMARY KEY,
    account_id BIGINT UNSIGNED NOT NULL,
    KEY by_account (account_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
