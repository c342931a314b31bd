-- All the holders of each mailbox that has more than one.
CREATE TABLE IF NOT EXISTS shared_mailboxes (
    mailbox_hash BINARY(32)     NOT NULL,
    holder       VARBINARY(600) NOT NULL,
    shared_at    DATETIME(3)    NOT NULL,
    PRIMARY KEY (mailbox_hash, holder),
    KEY by_holder (holder)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
