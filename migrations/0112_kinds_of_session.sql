-- The kind of the account when the session opened, and the shop of a customer.
ALTER TABLE sessions
    ADD COLUMN kind VARBINARY(16) NOT NULL DEFAULT 'full',
    ADD COLUMN shop_id BIGINT UNSIGNED;
