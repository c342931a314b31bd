-- Foreign keys would cost a look-up and a lock for each row; the audit checks the references.
CREATE TABLE IF NOT EXISTS orders (
    id          BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    shop_id     BIGINT UNSIGNED NOT NULL,
    sale_id     BIGINT UNSIGNED NOT NULL,
    offer_id    BIGINT UNSIGNED NOT NULL,
    account_id  BIGINT UNSIGNED NOT NULL,
    ticket      BINARY(16),
    code        VARBINARY(32)   NOT NULL,
    quantity    INT UNSIGNED    NOT NULL,
    total       BIGINT          NOT NULL,
    state       VARBINARY(16)   NOT NULL,
    created_at  DATETIME(3)     NOT NULL,
    expires_at  DATETIME(3)     NOT NULL,
    -- The same while it is unpaid, and then NULL.
    lapses_at   DATETIME(3),
    payment_ref VARBINARY(512),
    paid_at     DATETIME(3),
    cashier_id  BIGINT UNSIGNED,
    collected_at DATETIME(3),
    UNIQUE KEY by_code (code),
    UNIQUE KEY by_ticket (ticket),
    KEY by_buyer (account_id, sale_id),
    KEY by_sale (sale_id, id),
    KEY by_shop (shop_id, id),
    KEY by_lapse (lapses_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
