-- Who wants to hear when a sold-out drop or offer has a unit again.
CREATE TABLE IF NOT EXISTS stock_alerts (
    account_id   BIGINT UNSIGNED NOT NULL,
    -- The id of the template or the offer, and so of its stock row.
    claimable_id BIGINT UNSIGNED NOT NULL,
    language     VARBINARY(16)   NOT NULL,
    asked_at     DATETIME(3)     NOT NULL,
    -- Whether its message has been queued, or sent.
    is_queued    BOOLEAN         NOT NULL DEFAULT FALSE,
    PRIMARY KEY (account_id, claimable_id),
    KEY by_turn (is_queued, claimable_id, asked_at),
    KEY by_age (asked_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
