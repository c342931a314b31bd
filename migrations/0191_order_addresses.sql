-- The only copy of each order's delivery address.
CREATE TABLE IF NOT EXISTS order_addresses (
    order_id    BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    sale_id     BIGINT UNSIGNED NOT NULL,
    account_id  BIGINT UNSIGNED NOT NULL,
    name        VARCHAR(100)    NOT NULL,
    -- The address's lines, with line breaks between them.
    street      VARCHAR(400)    NOT NULL,
    city        VARCHAR(100)    NOT NULL,
    region      VARCHAR(100),
    postal_code VARCHAR(20),
    country     CHAR(2)         NOT NULL,
    phone       VARCHAR(40),
    -- The same for two spellings of one address.
    match_key   BINARY(16)      NOT NULL,
    -- The buyer's, for the message that the order has shipped.
    language    VARCHAR(8)      NOT NULL,
    changed_at  DATETIME(3)     NOT NULL,
    delete_at   DATETIME(3)     NOT NULL,
    KEY by_match (sale_id, match_key),
    KEY by_buyer (account_id),
    KEY by_deletion (delete_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
