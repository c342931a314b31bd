-- The quota that a file counts towards. `is_released` tells a file that nothing needs any more from
-- one that is loose because nothing refers to it yet.
ALTER TABLE files
    ADD COLUMN owner_id BIGINT UNSIGNED,
    ADD COLUMN purpose VARBINARY(16),
    ADD COLUMN is_released BOOLEAN NOT NULL DEFAULT FALSE,
    ADD KEY by_owner (owner_id, purpose, is_released, bytes);
