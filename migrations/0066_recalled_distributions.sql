-- The merchant has revoked its coupons, so a refund must not bring one back.
ALTER TABLE distributions ADD COLUMN is_recalled BOOLEAN NOT NULL DEFAULT FALSE;
