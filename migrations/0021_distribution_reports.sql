CREATE TABLE IF NOT EXISTS distribution_reports (
    distribution_id BIGINT UNSIGNED NOT NULL,
    -- Which workbook, in which language, with links to which address.
    variant         VARBINARY(400)  NOT NULL,
    -- NULL while a job builds it.
    file_id         BIGINT UNSIGNED,
    PRIMARY KEY (distribution_id, variant)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
