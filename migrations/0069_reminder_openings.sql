-- The opening that a campaign's queued reminders name. If the opening moves, they are sent again.
CREATE TABLE IF NOT EXISTS reminder_openings (
    -- The id of the template or the sale.
    campaign_id BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    opens_at    DATETIME(3)     NOT NULL,
    KEY by_opening (opens_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
