-- The coupons that each branch redeemed in each of the shop's months, by which a chain's busiest
-- branches are found. Written under the shop's checkout lock.
CREATE TABLE IF NOT EXISTS branch_months (
    shop_id     BIGINT UNSIGNED NOT NULL,
    -- 0 for all templates together.
    template_id BIGINT UNSIGNED NOT NULL,
    first_day   DATE            NOT NULL,
    branch_id   BIGINT UNSIGNED NOT NULL,
    redeemed    BIGINT          NOT NULL,
    PRIMARY KEY (shop_id, template_id, first_day, branch_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin
SELECT shop_id, template_id, first_day, branch_id, SUM(redeemed) AS redeemed
FROM (
    SELECT shop_id, IF(is_total, 0, template_id) AS template_id,
        day - INTERVAL (DAYOFMONTH(day) - 1) DAY AS first_day, branch_id, redeemed
    FROM use_counts CROSS JOIN (SELECT FALSE AS is_total UNION ALL SELECT TRUE) AS copies
    WHERE branch_id <> 0
) AS counted
GROUP BY shop_id, template_id, first_day, branch_id;
