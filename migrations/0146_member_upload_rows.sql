-- An upload's first rows, for its preview, and every row that failed.
CREATE TABLE IF NOT EXISTS member_upload_rows (
    reading_id BIGINT UNSIGNED NOT NULL,
    list_row   INT UNSIGNED    NOT NULL,
    is_failure BOOLEAN         NOT NULL,
    -- JSON.
    content    BLOB            NOT NULL,
    PRIMARY KEY (reading_id, list_row)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
