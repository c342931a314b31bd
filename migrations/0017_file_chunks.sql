CREATE TABLE IF NOT EXISTS file_chunks (
    file_id  BIGINT UNSIGNED NOT NULL,
    position INT UNSIGNED    NOT NULL,
    content  MEDIUMBLOB      NOT NULL,
    PRIMARY KEY (file_id, position)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
