-- Finds the rows of large tables that changed too long after they were made for their ids to tell.
-- Each such row has one here, however often it changes, so this table needs no sweep.
CREATE TABLE IF NOT EXISTS changes (
    id         BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    scope_id   BIGINT UNSIGNED NOT NULL,
    -- The name of the row's table.
    kind       VARBINARY(16)   NOT NULL,
    changed_at DATETIME(3)     NOT NULL,
    KEY by_time (scope_id, kind, changed_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
