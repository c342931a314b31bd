-- The key for hashes of mailboxes. It is stored as it is, so that limits outlast a lost secret.
INSERT IGNORE INTO settings (name, value) VALUES ('mailbox_key', HEX(RANDOM_BYTES(32)));
