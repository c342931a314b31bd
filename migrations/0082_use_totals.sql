-- `use_counts` added up over the branches, so that a report reads no more rows for a chain than for
-- one shop. Written under the shop's checkout lock. A second run finds the table, and inserts nothing.
CREATE TABLE IF NOT EXISTS use_totals (
    shop_id     BIGINT UNSIGNED NOT NULL,
    day         DATE            NOT NULL,
    template_id BIGINT UNSIGNED NOT NULL,
    source      VARBINARY(16)   NOT NULL,
    redeemed    BIGINT          NOT NULL,
    discount    DECIMAL(38)     NOT NULL,
    sales       DECIMAL(38)     NOT NULL,
    PRIMARY KEY (shop_id, day, template_id, source),
    KEY by_template (template_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin
SELECT shop_id, day, template_id, source, SUM(redeemed) AS redeemed, SUM(discount) AS discount, SUM(sales) AS sales
FROM use_counts GROUP BY shop_id, day, template_id, source;
