INSERT IGNORE INTO linked_accounts (account_id)
SELECT CAST(SUBSTRING(holder, 9) AS UNSIGNED) FROM shared_mailboxes WHERE holder LIKE 'account:%';
