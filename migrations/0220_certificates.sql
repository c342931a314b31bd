-- The site's TLS certificate from one authority, and the state of ordering the next.
CREATE TABLE IF NOT EXISTS certificates (
    domain            VARBINARY(253)  NOT NULL,
    -- The URL of the authority's ACME directory.
    authority         VARBINARY(500)  NOT NULL,
    -- Both keys are sealed. The chain is PEM.
    account_key       VARBINARY(2000) NULL,
    private_key       VARBINARY(2000) NULL,
    chain             BLOB            NULL,
    -- The answer to the HTTP-01 challenge of the order in progress.
    key_authorization VARBINARY(500)  NULL,
    -- Why the last try failed, as JSON.
    failure           BLOB            NULL,
    -- The number of tries since the last certificate, and the times of the latest few as JSON.
    tries             INT UNSIGNED    NOT NULL DEFAULT 0,
    recent_tries      VARBINARY(500)  NOT NULL DEFAULT '[]',
    -- When the authority's limits allow the next try, and when it is planned.
    earliest_try_at   DATETIME(3)     NOT NULL,
    next_try_at       DATETIME(3)     NOT NULL,
    PRIMARY KEY (domain, authority)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
