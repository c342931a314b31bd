CREATE TABLE IF NOT EXISTS distribution_failures (
    distribution_id BIGINT UNSIGNED NOT NULL,
    list_row        INT UNSIGNED    NOT NULL,
    code            VARBINARY(16)   NOT NULL,
    value           VARCHAR(255)    NOT NULL,
    PRIMARY KEY (distribution_id, list_row)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
