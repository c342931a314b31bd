-- Each is deleted when it is accepted or withdrawn.
CREATE TABLE IF NOT EXISTS invitations (
    id         BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    shop_id    BIGINT UNSIGNED NOT NULL,
    token_hash BINARY(32)      NOT NULL,
    role       VARCHAR(16)     NOT NULL,
    branch_id  BIGINT UNSIGNED,
    -- The account or the API key that made it.
    inviter_id BIGINT UNSIGNED,
    expires_at DATETIME(3)     NOT NULL,
    UNIQUE KEY by_token (token_hash),
    KEY by_shop (shop_id, id),
    KEY by_expiry (expires_at),
    FOREIGN KEY (shop_id) REFERENCES shops (id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
