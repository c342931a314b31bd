-- The rows that name a phone number are texted their coupons.
ALTER TABLE distributions ADD COLUMN is_texted BOOLEAN NOT NULL DEFAULT FALSE;
