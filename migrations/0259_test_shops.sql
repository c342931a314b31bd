-- True if the shop was opened as a test shop. It never changes.
ALTER TABLE shops ADD COLUMN is_test BOOLEAN NOT NULL DEFAULT FALSE;
