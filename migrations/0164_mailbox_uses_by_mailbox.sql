-- Finds a mailbox's uses of all of a shop's automatic offers with one look-up.
ALTER TABLE mailbox_uses ADD KEY by_mailbox (mailbox_hash);
