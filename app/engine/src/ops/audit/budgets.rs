//! The audit's checks on what public codes and automatic offers have spent.

pub const CHECKS: &[&str] = &[
    "SELECT CONCAT('template ', template_id, ': says ', SUM(said), ' of its budget is spent, but its orders got ', \
            SUM(given)) FROM \
     (SELECT template_id, spent AS said, 0 AS given FROM budgets \
      UNION ALL SELECT u.template_id, 0, u.discount FROM coupon_uses u JOIN coupons c ON c.id = u.coupon_id \
      WHERE u.is_standing AND c.source IN ('public_code', 'automatic') \
      UNION ALL SELECT c.template_id, 0, priced.discount FROM redemptions r \
      CROSS JOIN JSON_TABLE(r.uses, '$[*]' COLUMNS (place FOR ORDINALITY, coupon BIGINT UNSIGNED PATH '$.coupon')) AS used \
      CROSS JOIN JSON_TABLE(r.price, '$.codes[*]' COLUMNS (place FOR ORDINALITY, discount BIGINT PATH '$.discount')) AS priced \
      JOIN coupons c ON c.id = used.coupon \
      WHERE r.held_until IS NOT NULL AND priced.place = used.place AND c.source = 'public_code' \
      UNION ALL SELECT priced.template, 0, priced.discount FROM redemptions r \
      CROSS JOIN JSON_TABLE(r.price, '$.automatic[*]' COLUMNS (template BIGINT UNSIGNED PATH '$.template', \
           discount BIGINT PATH '$.discount')) AS priced WHERE r.held_until IS NOT NULL) AS parts \
     GROUP BY template_id HAVING SUM(said) <> SUM(given) LIMIT ?",
    "SELECT CONCAT('template ', id, ': has spent ', spent, ', over its budget of ', budget) \
     FROM budgets JOIN templates ON id = template_id WHERE spent > budget LIMIT ?",
    "SELECT CONCAT('template ', t.id, ': an automatic offer that checkouts cannot see') FROM templates t \
     LEFT JOIN automatic_revisions r ON r.shop_id = t.shop_id \
     WHERE audience = 'automatic' AND state <> 'draft' AND revision IS NULL LIMIT ?",
];
