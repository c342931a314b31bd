-- One row for each payment page, with the money that it took and what became of that.
CREATE TABLE IF NOT EXISTS payments (
    id            BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    shop_id       BIGINT UNSIGNED NOT NULL,
    sale_id       BIGINT UNSIGNED NOT NULL,
    order_id      BIGINT UNSIGNED NOT NULL,
    -- The same until its page has ended, and then NULL, so that an order has one page at a time.
    live_order_id BIGINT UNSIGNED,
    account       VARBINARY(255)  NOT NULL,
    is_test       BOOLEAN         NOT NULL,
    -- JSON: what the page is made from, so that a repeat of that call is the same.
    request       BLOB            NOT NULL,
    state         VARBINARY(24)   NOT NULL,
    amount        BIGINT          NOT NULL,
    page_id       VARBINARY(255),
    page_url      BLOB,
    reference     VARBINARY(255),
    refund_cause  VARBINARY(16),
    refund_id     VARBINARY(255),
    refunded      BIGINT          NOT NULL DEFAULT 0,
    dispute       VARBINARY(8),
    -- The provider's words, if it refused the page or the refund.
    refusal       BLOB,
    failures      INT UNSIGNED    NOT NULL DEFAULT 0,
    has_news      BOOLEAN         NOT NULL DEFAULT FALSE,
    told          VARBINARY(8),
    wakes         INT UNSIGNED    NOT NULL DEFAULT 0,
    created_at    DATETIME(3)     NOT NULL,
    changed_at    DATETIME(3)     NOT NULL,
    UNIQUE KEY by_live_order (live_order_id),
    KEY by_order (order_id),
    KEY by_page (page_id),
    KEY by_reference (reference),
    KEY by_state (shop_id, state),
    KEY by_dispute (shop_id, dispute),
    KEY by_age (shop_id, created_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
