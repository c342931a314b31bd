-- Sign-in links that have been used, kept until well after they expire.
CREATE TABLE IF NOT EXISTS used_sign_in_links (
    id         BINARY(16)  NOT NULL PRIMARY KEY,
    -- The random id of the browser that used it, or NULL if it was used through the API.
    browser    BINARY(16),
    session_id BINARY(16)  NOT NULL,
    used_at    DATETIME(3) NOT NULL,
    KEY by_age (used_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
