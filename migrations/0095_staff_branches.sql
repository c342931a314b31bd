-- `branch_ids` lists, with commas, the branches of a manager who has several. One alone is in `branch_id`.
-- `token_hash` is that of the invitation which the person joined by.
ALTER TABLE staff ADD COLUMN branch_ids TEXT, ADD COLUMN token_hash BINARY(32);
