-- The guests who signed in to an account. Their coupons and orders keep the guest's id, and are the account's.
CREATE TABLE IF NOT EXISTS joined_guests (
    guest_id   BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    account_id BIGINT UNSIGNED NOT NULL,
    joined_at  DATETIME(3)     NOT NULL,
    KEY by_account (account_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
