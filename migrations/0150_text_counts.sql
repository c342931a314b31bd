-- Counts texts for their limits, each row over the period that `scope` implies.
CREATE TABLE IF NOT EXISTS text_counts (
    starts_at DATETIME(3)     NOT NULL,
    -- site or shop for a day, prefix for an hour, and codes or entered for five minutes.
    scope     VARBINARY(16)   NOT NULL,
    -- A shop's id, a prefix's digits, or else 0.
    subject   BIGINT UNSIGNED NOT NULL,
    texts     INT UNSIGNED    NOT NULL DEFAULT 1,
    PRIMARY KEY (starts_at, scope, subject)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
