-- Every slug that a shop has or had. No row is ever changed, so a printed link never leads to another shop.
CREATE TABLE IF NOT EXISTS shop_slugs (
    slug    VARCHAR(40)     NOT NULL PRIMARY KEY,
    shop_id BIGINT UNSIGNED NOT NULL,
    KEY by_shop (shop_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
