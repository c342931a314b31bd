-- What each public code and automatic offer has taken off the orders that are held or confirmed. It is
-- kept for those with no budget too, since they may be given one. Written under the shop's checkout lock.
CREATE TABLE IF NOT EXISTS budgets (
    template_id   BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    spent         DECIMAL(38)     NOT NULL,
    -- What it took off the latest order.
    last_discount BIGINT          DEFAULT NULL,
    -- The budget of which the owners were told that it is running low.
    warned_budget BIGINT          DEFAULT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin
SELECT template_id, SUM(discount) AS spent
FROM (
    SELECT u.template_id, u.discount FROM coupon_uses u JOIN coupons c ON c.id = u.coupon_id
    WHERE u.is_standing AND c.source = 'public_code'
    UNION ALL
    SELECT c.template_id, priced.discount FROM redemptions r
    CROSS JOIN JSON_TABLE(r.uses, '$[*]' COLUMNS (place FOR ORDINALITY, coupon BIGINT UNSIGNED PATH '$.coupon')) AS used
    CROSS JOIN JSON_TABLE(r.price, '$.codes[*]' COLUMNS (place FOR ORDINALITY, discount BIGINT PATH '$.discount')) AS priced
    JOIN coupons c ON c.id = used.coupon
    WHERE r.held_until IS NOT NULL AND priced.place = used.place AND c.source = 'public_code'
) AS counted
GROUP BY template_id;
