-- The last part of an offer's address, as in /s/marias/friday-coffee. It never changes.
CREATE TABLE IF NOT EXISTS short_links (
    -- The id of a template, a series or a flash sale.
    target_id BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    kind      VARBINARY(16)   NOT NULL,
    shop_id   BIGINT UNSIGNED NOT NULL,
    slug      VARBINARY(64)   NOT NULL,
    UNIQUE KEY by_slug (shop_id, slug),
    KEY by_shop (shop_id, target_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
