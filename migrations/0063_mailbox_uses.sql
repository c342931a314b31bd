-- The mailboxes that each use of a public code counts against, for the per-person limit.
CREATE TABLE IF NOT EXISTS mailbox_uses (
    template_id  BIGINT UNSIGNED NOT NULL,
    -- SHA-256 of the `mailbox_key` setting and the mailbox's name, since it may outlive an account.
    mailbox_hash BINARY(32)      NOT NULL,
    coupon_id    BIGINT UNSIGNED NOT NULL,
    PRIMARY KEY (template_id, mailbox_hash, coupon_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
