-- Every address that an account has ever verified. Limits count over all of them.
CREATE TABLE IF NOT EXISTS verified_emails (
    email      VARBINARY(254)  NOT NULL PRIMARY KEY,
    account_id BIGINT UNSIGNED NOT NULL,
    KEY by_account (account_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
