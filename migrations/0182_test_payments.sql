-- True if the order was paid in the payment provider's test mode, in which no money moves.
ALTER TABLE orders ADD COLUMN is_test_payment BOOLEAN NOT NULL DEFAULT FALSE;
