-- Every mailbox and phone number that was ever verified, or named in a shop's claim. No row is deleted, so that
-- limits outlive an account. Whoever adds a holder to a mailbox locks its row here.
CREATE TABLE IF NOT EXISTS mailboxes (
    -- SHA-256 of the `mailbox_key` setting and the mailbox's name or the number.
    mailbox_hash BINARY(32)     NOT NULL PRIMARY KEY,
    -- The first to have it: an account, or an address that won a coupon through a shop's claim.
    holder       VARBINARY(600) NOT NULL,
    KEY by_holder (holder)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
