CREATE TABLE IF NOT EXISTS jobs (
    id         BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
    queue      VARBINARY(16)   NOT NULL,
    -- JSON: the kind of job and what it is about.
    payload    MEDIUMTEXT      NOT NULL,
    -- Jobs that wait on one outside party share a lane; 0 for none.
    lane       BIGINT UNSIGNED NOT NULL DEFAULT 0,
    -- When it is due, or when its lease lapses. NULL once it is dead.
    run_at     DATETIME(3),
    -- Random, and new each time that a worker takes it.
    lease      BIGINT UNSIGNED NOT NULL DEFAULT 0,
    tries      INT UNSIGNED    NOT NULL DEFAULT 0,
    last_error VARCHAR(1000)   NOT NULL DEFAULT '',
    KEY by_due (queue, lane, run_at),
    KEY by_death (run_at, id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
