-- The messages that were refused or skipped, and why.
CREATE TABLE IF NOT EXISTS unsent_messages (
    id         BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
    mailing_id BIGINT UNSIGNED NOT NULL,
    -- A holder: the address if the shop gave it, and otherwise the account.
    recipient  VARBINARY(300)  NOT NULL,
    cause      VARBINARY(16)   NOT NULL,
    -- The server's words, if it refused an address that the shop gave.
    reply      VARCHAR(255)    NOT NULL,
    created_at DATETIME(3)     NOT NULL,
    KEY by_mailing (mailing_id, id),
    KEY by_recipient (recipient),
    KEY by_age (created_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
