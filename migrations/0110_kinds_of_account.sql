-- `kind` is full, guest or customer. Only a customer has `shop_id`, and `customer`, the shop's own id for them.
-- `phone` is always verified. `pending_email` waits to replace a verified `email`.
ALTER TABLE accounts
    ADD COLUMN kind VARBINARY(16) NOT NULL DEFAULT 'full',
    ADD COLUMN shop_id BIGINT UNSIGNED,
    ADD COLUMN customer VARBINARY(512),
    ADD COLUMN phone VARCHAR(16),
    ADD COLUMN pending_email VARCHAR(254);
