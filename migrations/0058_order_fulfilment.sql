-- With `collected_at`, these say who handed an order's goods over, and where.
ALTER TABLE orders
    ADD COLUMN collected_by         BIGINT UNSIGNED,
    ADD COLUMN collected_branch_id  BIGINT UNSIGNED,
    ADD COLUMN is_collected_by_api  BOOLEAN NOT NULL DEFAULT FALSE,
    -- Names the press of the till's button, so that a retry can be told from another till.
    ADD COLUMN collection_ref       VARBINARY(512);
