CREATE TABLE IF NOT EXISTS sessions (
    id         BINARY(16)      NOT NULL PRIMARY KEY,
    account_id BIGINT UNSIGNED NOT NULL,
    expires_at DATETIME(3)     NOT NULL,
    KEY by_account (account_id),
    KEY by_expiry (expires_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
