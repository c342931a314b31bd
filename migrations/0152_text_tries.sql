-- Counts the tries of each text that may have reached its recipient, since providers drop no repeats.
CREATE TABLE IF NOT EXISTS text_tries (
    text_id  VARBINARY(128) NOT NULL PRIMARY KEY,
    tries    INT UNSIGNED   NOT NULL DEFAULT 1,
    tried_at DATETIME(3)    NOT NULL,
    KEY by_age (tried_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
