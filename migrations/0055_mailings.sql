-- Counts the messages about one list, template or sale, whose id it shares.
CREATE TABLE IF NOT EXISTS mailings (
    id         BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    shop_id    BIGINT UNSIGNED NOT NULL,
    -- Those that are none of sent, refused and skipped are waiting, or were stopped.
    total      BIGINT          NOT NULL DEFAULT 0,
    sent       BIGINT          NOT NULL DEFAULT 0,
    refused    BIGINT          NOT NULL DEFAULT 0,
    skipped    BIGINT          NOT NULL DEFAULT 0,
    is_stopped BOOLEAN         NOT NULL DEFAULT FALSE,
    KEY by_shop (shop_id, id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
