-- What a full account's list of sessions shows. `seen_at` stays empty for the first hour.
ALTER TABLE sessions
    ADD COLUMN browser VARBINARY(32),
    ADD COLUMN platform VARBINARY(32),
    ADD COLUMN seen_at DATETIME(3);
