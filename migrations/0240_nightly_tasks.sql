-- One row for the backup and one for the audit. An audit's results are in `audits`.
CREATE TABLE IF NOT EXISTS nightly_tasks (
    task        VARBINARY(16)   NOT NULL PRIMARY KEY,
    queued_at   DATETIME(3),
    -- When it was first queued since its last success. It is settled once one has finished after this.
    due_at      DATETIME(3),
    -- When the operator was last told that it is overdue.
    alerted_at  DATETIME(3),
    -- The last whole backup. `node` is empty if a command wrote it.
    finished_at DATETIME(3),
    node        VARCHAR(300)    NOT NULL DEFAULT '',
    path        VARCHAR(1000)   NOT NULL DEFAULT '',
    bytes       BIGINT UNSIGNED NOT NULL DEFAULT 0,
    -- Why the last try failed, until one succeeds.
    failure     VARCHAR(1000)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
