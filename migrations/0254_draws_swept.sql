-- `entry_rows` is kept, then deleting, then deleted. `saved_at` is NULL until the draw first changes.
ALTER TABLE draws
    ADD COLUMN saved_at DATETIME(3),
    ADD COLUMN entry_rows VARBINARY(16) NOT NULL DEFAULT 'kept',
    ADD KEY by_entry_rows (entry_rows);
