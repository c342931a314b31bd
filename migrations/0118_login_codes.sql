-- The sign-in codes of the last day. The limits on sending and on guessing count these rows.
CREATE TABLE IF NOT EXISTS login_codes (
    id          BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    -- `email:…` or `phone:…`.
    recipient   VARBINARY(260)  NOT NULL,
    -- The digits and the caller's id for the code follow from this and the installation's secret.
    seed        BINARY(16)      NOT NULL,
    -- Keyed hashes: of the folded mailbox or the number, of the IP address and the channel, and of the browser that asked.
    mailbox     BINARY(16)      NOT NULL,
    network     BINARY(16),
    browser     BINARY(16),
    created_at  DATETIME(3)     NOT NULL,
    sends       INT UNSIGNED    NOT NULL,
    sent_at     DATETIME(3)     NOT NULL,
    wrong_tries INT UNSIGNED    NOT NULL,
    used_at     DATETIME(3),
    -- The form that used it and the session that it opened, for the second post of a double tap.
    form        BINARY(16),
    session_id  BINARY(16),
    KEY by_recipient (recipient),
    KEY by_mailbox (mailbox),
    KEY by_network (network, created_at),
    KEY by_age (created_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
