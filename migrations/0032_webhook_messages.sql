CREATE TABLE IF NOT EXISTS webhook_messages (
    id         VARBINARY(40) NOT NULL PRIMARY KEY,
    type       VARCHAR(32)   NOT NULL,
    items      INT UNSIGNED  NOT NULL,
    body       MEDIUMTEXT    NOT NULL,
    created_at DATETIME(3)   NOT NULL,
    KEY by_age (created_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
