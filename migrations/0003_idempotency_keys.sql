CREATE TABLE IF NOT EXISTS idempotency_keys (
    -- The shop, or the account when there is no shop yet.
    scope_id     BIGINT UNSIGNED NOT NULL,
    key_hash     BINARY(32)      NOT NULL,
    request_hash BINARY(32)      NOT NULL,
    -- What the first request made or changed.
    subject_id   BIGINT UNSIGNED NOT NULL,
    created_at   DATETIME(3)     NOT NULL,
    PRIMARY KEY (scope_id, key_hash),
    KEY by_age (created_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
