-- The rows of an upload of own codes that were skipped.
CREATE TABLE IF NOT EXISTS own_code_failures (
    upload_id  BIGINT UNSIGNED NOT NULL,
    list_row   INT UNSIGNED    NOT NULL,
    cell       VARBINARY(1024) NOT NULL,
    cause      VARBINARY(16)   NOT NULL,
    -- That of its upload, so that an upload's rows all go at one time.
    created_at DATETIME(3)     NOT NULL,
    PRIMARY KEY (upload_id, list_row),
    KEY by_age (created_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
