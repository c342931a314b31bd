-- When the order was cancelled or refunded. NULL if it was neither, or if that was not yet recorded.
ALTER TABLE orders ADD COLUMN voided_at DATETIME(3);
