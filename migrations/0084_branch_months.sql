-- `use_counts` added up over each of the shop's months, by which a chain's branches are ranked and
-- listed. Written under the shop's checkout lock.
CREATE TABLE IF NOT EXISTS branch_months (
    shop_id     BIGINT UNSIGNED NOT NULL,
    -- 0 for all templates together.
    template_id BIGINT UNSIGNED NOT NULL,
    first_day   DATE            NOT NULL,
    branch_id   BIGINT UNSIGNED NOT NULL,
    redeemed    BIGINT          NOT NULL,
    public_uses BIGINT          NOT NULL,
    discount    DECIMAL(38)     NOT NULL,
    sales       DECIMAL(38)     NOT NULL,
    PRIMARY KEY (shop_id, template_id, first_day, branch_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin
SELECT shop_id, template_id, first_day, branch_id, SUM(redeemed) AS redeemed,
    SUM(IF(source = 'public_code', redeemed, 0)) AS public_uses, SUM(discount) AS discount, SUM(sales) AS sales
FROM (
    SELECT shop_id, IF(is_total, 0, template_id) AS template_id,
        day - INTERVAL (DAYOFMONTH(day) - 1) DAY AS first_day, branch_id, source, redeemed, discount, sales
    FROM use_counts CROSS JOIN (SELECT FALSE AS is_total UNION ALL SELECT TRUE) AS copies
    WHERE branch_id <> 0
) AS counted
GROUP BY shop_id, template_id, first_day, branch_id;
