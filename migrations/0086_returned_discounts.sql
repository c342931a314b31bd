-- The discount on the returned units of partly refunded redemptions, which `use_counts` still
-- includes. Written under the shop's checkout lock, and filled here as `Redemption::sales_shares` would.
CREATE TABLE IF NOT EXISTS returned_discounts (
    shop_id     BIGINT UNSIGNED NOT NULL,
    -- 0 for no branch, and 1 for all of these together.
    branch_id   BIGINT UNSIGNED NOT NULL,
    -- The start of the confirmation's quarter of an hour.
    slot        DATETIME(3)     NOT NULL,
    template_id BIGINT UNSIGNED NOT NULL,
    source      VARBINARY(16)   NOT NULL,
    amount      DECIMAL(38)     NOT NULL,
    PRIMARY KEY (shop_id, branch_id, slot, template_id, source)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin
SELECT shop_id, branch_id, slot, template_id, source, SUM(amount) AS amount
FROM (
    SELECT shop_id, IF(is_total, 1, COALESCE(branch_id, 0)) AS branch_id,
        TIMESTAMPADD(MINUTE, HOUR(confirmed_at) * 60 + MINUTE(confirmed_at) DIV 15 * 15, DATE(confirmed_at)) AS slot,
        template_id, source, given_back * so_far DIV whole - given_back * (so_far - own) DIV whole AS amount
    FROM (
        SELECT r.shop_id, r.branch_id, r.confirmed_at, c.template_id, c.source, given_back, r.discount AS whole,
            u.discount AS own, SUM(u.discount) OVER (PARTITION BY r.id ORDER BY used.place) AS so_far
        FROM (
            SELECT id, SUM(unit_price * returned) - refunded AS given_back
            FROM redemptions CROSS JOIN JSON_TABLE(price, '$.lines[*]' COLUMNS (quantity BIGINT PATH '$.quantity',
                unit_price BIGINT PATH '$.unit_price', returned BIGINT PATH '$.returned')) AS line
            WHERE state = 'confirmed' AND discount > 0 AND id IN (SELECT redemption_id FROM refunds)
            GROUP BY id, refunded HAVING SUM(returned) < SUM(quantity)
        ) AS partly
        JOIN redemptions r ON r.id = partly.id
        CROSS JOIN JSON_TABLE(r.uses, '$[*]' COLUMNS (place FOR ORDINALITY, coupon BIGINT UNSIGNED PATH '$.coupon')) AS used
        JOIN coupon_uses u ON u.coupon_id = used.coupon AND u.redemption_id = r.id
        JOIN coupons c ON c.id = u.coupon_id
    ) AS shares CROSS JOIN (SELECT FALSE AS is_total UNION ALL SELECT TRUE) AS copies
) AS counted
GROUP BY shop_id, branch_id, slot, template_id, source;
