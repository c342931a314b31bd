-- Orders that are paid and not refunded. Written under the sale's lock.
CREATE TABLE IF NOT EXISTS order_counts (
    shop_id   BIGINT UNSIGNED NOT NULL,
    -- Where the goods were handed over: 0 for no branch, and 1 for all of these together.
    branch_id BIGINT UNSIGNED NOT NULL,
    -- The start of the payment's quarter of an hour. MySQL may know no time zones, so it could not name the shop's day.
    slot      DATETIME(3)     NOT NULL,
    sale_id   BIGINT UNSIGNED NOT NULL,
    orders    BIGINT          NOT NULL,
    sales     DECIMAL(38)     NOT NULL,
    PRIMARY KEY (shop_id, branch_id, slot, sale_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin
SELECT shop_id, branch_id, slot, sale_id, COUNT(*) AS orders, SUM(total) AS sales
FROM (
    SELECT shop_id, IF(is_total, 1, COALESCE(collected_branch_id, 0)) AS branch_id,
        TIMESTAMPADD(MINUTE, HOUR(paid_at) * 60 + MINUTE(paid_at) DIV 15 * 15, DATE(paid_at)) AS slot, sale_id, total
    FROM orders CROSS JOIN (SELECT FALSE AS is_total UNION ALL SELECT TRUE) AS copies
    WHERE state = 'paid' AND paid_at IS NOT NULL
) AS counted
GROUP BY shop_id, branch_id, slot, sale_id;
