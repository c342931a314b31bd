-- Ended sessions, kept for as long as a cache could still hold them.
CREATE TABLE IF NOT EXISTS session_revocations (
    session_id BINARY(16)  NOT NULL PRIMARY KEY,
    revoked_at DATETIME(3) NOT NULL,
    KEY by_age (revoked_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
