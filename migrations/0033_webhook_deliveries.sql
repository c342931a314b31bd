-- One message to one webhook.
CREATE TABLE IF NOT EXISTS webhook_deliveries (
    id         BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    webhook_id BIGINT UNSIGNED NOT NULL,
    message_id VARBINARY(40)   NOT NULL,
    state      VARCHAR(16)     NOT NULL,
    tries      INT UNSIGNED    NOT NULL DEFAULT 0,
    -- Of the last try: the HTTP status, or why there was none.
    outcome    VARCHAR(255)    NOT NULL DEFAULT '',
    created_at DATETIME(3)     NOT NULL,
    tried_at   DATETIME(3),
    KEY by_webhook (webhook_id, id),
    KEY by_age (created_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
