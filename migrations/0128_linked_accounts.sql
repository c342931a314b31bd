-- The accounts that `shared_mailboxes`, `joined_guests` or `released_contacts` names. A batch of claims looks here,
-- and reads those three only if it finds one of its accounts.
CREATE TABLE IF NOT EXISTS linked_accounts (
    account_id BIGINT UNSIGNED NOT NULL PRIMARY KEY
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
