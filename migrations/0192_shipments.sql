-- A row for each order that waits to be packed or has been shipped.
CREATE TABLE IF NOT EXISTS shipments (
    order_id   BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    shop_id    BIGINT UNSIGNED NOT NULL,
    sale_id    BIGINT UNSIGNED NOT NULL,
    offer_id   BIGINT UNSIGNED NOT NULL,
    is_shipped BOOLEAN         NOT NULL,
    carrier    VARCHAR(50),
    tracking   VARCHAR(100),
    KEY to_pack (shop_id, is_shipped, order_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
