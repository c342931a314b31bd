-- The authenticator app and the recovery codes of each account that has them.
CREATE TABLE IF NOT EXISTS second_factors (
    account_id      BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    -- The app's key, sealed under the installation's secret.
    sealed_key      VARBINARY(400)  NOT NULL,
    -- The language of the notices about it.
    language        VARBINARY(16)   NOT NULL,
    added_at        DATETIME(3)     NOT NULL,
    -- The 30-second step of the last code that was accepted. Only a later one can be used.
    last_step       BIGINT          NOT NULL,
    -- The wrong codes since the last right one, and the end of the wait that they have caused.
    wrong_tries     INT UNSIGNED    NOT NULL,
    locked_until    DATETIME(3),
    -- A hash of 16 bytes for each recovery code that is unused.
    recovery_hashes VARBINARY(160)  NOT NULL,
    codes_made_at   DATETIME(3)     NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
