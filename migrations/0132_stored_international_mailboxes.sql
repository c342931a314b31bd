-- SQL cannot write a domain in Punycode. This job records an address's mailbox under both spellings.
INSERT INTO jobs (queue, payload, run_at)
SELECT 'wallets',
    JSON_OBJECT('job', 'fill_wallet', 'account', CAST(account_id AS CHAR), 'email', CONVERT(email USING utf8mb4)),
    UTC_TIMESTAMP(3)
FROM verified_emails
WHERE LENGTH(email) > CHAR_LENGTH(CONVERT(email USING utf8mb4));
