-- Each shop's account with its payment provider.
CREATE TABLE IF NOT EXISTS payment_accounts (
    shop_id        BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    -- The provider's id for it.
    account        VARBINARY(255)  NOT NULL,
    is_test        BOOLEAN         NOT NULL,
    -- The secret key and the webhook endpoint's secret, sealed.
    credentials    VARBINARY(2000) NOT NULL,
    is_key_refused BOOLEAN         NOT NULL DEFAULT FALSE,
    -- When a read of its missed events was last queued, and up to when they have been read.
    asked_at       DATETIME(3)     NOT NULL,
    caught_up_at   DATETIME(3)     NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
