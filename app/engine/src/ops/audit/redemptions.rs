//! The audit's checks on redemptions, their shares and refunds, and the coupons behind them.

pub const CHECKS: &[&str] = &[
    "SELECT CONCAT('redemption ', id, ': its lines do not add up to its total, discount and refunds') \
     FROM redemptions, JSON_TABLE(price, '$.lines[*]' COLUMNS (quantity BIGINT PATH '$.quantity', \
          unit_price BIGINT PATH '$.unit_price', share BIGINT PATH '$.discount', \
          returned BIGINT PATH '$.returned')) AS line \
     GROUP BY id, total, discount, refunded \
     HAVING SUM(share) <> discount OR SUM(quantity * unit_price - share) <> total \
     OR SUM(CAST(quantity * unit_price - share AS DECIMAL(30)) * returned DIV quantity) <> refunded \
     OR SUM(share NOT BETWEEN 0 AND quantity * unit_price OR returned > quantity) > 0 LIMIT ?",
    "SELECT CONCAT('redemption ', id, ': says ', refunded, ' was refunded, but its refunds come to ', \
            COALESCE(summed, 0)) \
     FROM redemptions LEFT JOIN (SELECT redemption_id, SUM(amount) AS summed FROM refunds \
                                 GROUP BY redemption_id) AS sums ON redemption_id = id \
     WHERE refunded <> COALESCE(summed, 0) LIMIT ?",
    "SELECT CONCAT('redemption ', redemption_id, ': has a refund, but is missing or was never confirmed') \
     FROM refunds LEFT JOIN redemptions ON id = redemption_id WHERE confirmed_at IS NULL LIMIT ?",
    "SELECT CONCAT('redemption ', id, ': its coupons took off ', COALESCE(summed, 0), ', not ', \
            IF(confirmed_at IS NULL, 0, discount)) \
     FROM redemptions LEFT JOIN (SELECT redemption_id, SUM(discount) AS summed FROM coupon_uses \
                                 GROUP BY redemption_id) AS sums ON redemption_id = id \
     WHERE IF(confirmed_at IS NULL, 0, discount) <> COALESCE(summed, 0) LIMIT ?",
    "SELECT CONCAT('shop ', shop_id, ': the sales on its dashboard are not those of its redemptions') FROM \
     (SELECT shop_id, sales FROM use_counts UNION ALL SELECT shop_id, refunded - total FROM redemptions \
      WHERE state = 'confirmed' AND uses <> '[]') AS parts GROUP BY shop_id HAVING SUM(sales) <> 0 LIMIT ?",
    "SELECT CONCAT('redemption ', id, ': its times do not fit its state') FROM redemptions \
     WHERE (state = 'held') <> (held_until IS NOT NULL) \
     OR (state IN ('confirmed', 'undone')) <> (confirmed_at IS NOT NULL) LIMIT ?",
    "SELECT CONCAT('coupon ', c.id, ': is ', c.state, ', but no such redemption has it') \
     FROM coupons c LEFT JOIN redemptions r ON r.id = c.redemption_id \
     LEFT JOIN coupon_uses u ON u.coupon_id = c.id AND u.redemption_id = r.id AND is_standing \
     WHERE (c.state = 'held' AND NOT (r.state <=> 'held' AND r.held_until <=> c.held_until)) \
     OR (c.state = 'used' AND c.own_code IS NULL AND NOT (r.state <=> 'confirmed' AND u.coupon_id IS NOT NULL)) LIMIT ?",
    "SELECT CONCAT('coupon ', coupon_id, ': paid for redemption ', u.redemption_id, ', but is not used by it') \
     FROM coupon_uses u LEFT JOIN coupons c ON c.id = coupon_id \
     WHERE is_standing AND NOT (c.state <=> 'used' AND c.redemption_id <=> u.redemption_id) LIMIT ?",
    "SELECT CONCAT('redemption ', r.id, ': holds coupon ', coupon, ', which is not held for it') \
     FROM redemptions r CROSS JOIN JSON_TABLE(uses, '$[*]' COLUMNS (coupon BIGINT UNSIGNED PATH '$.coupon')) AS u \
     LEFT JOIN coupons c ON c.id = coupon \
     WHERE r.held_until > UTC_TIMESTAMP(3) AND NOT (c.state <=> 'held' AND c.redemption_id <=> r.id) LIMIT ?",
    "SELECT CONCAT('coupon ', id, ': is a use of a public code by no order') FROM coupons \
     WHERE source IN ('public_code', 'automatic') AND state = 'unused' LIMIT ?",
    "SELECT CONCAT('coupon ', id, ': a use of a public code that counts against no mailbox') FROM coupons \
     LEFT JOIN (SELECT DISTINCT coupon_id FROM mailbox_uses) AS counted ON coupon_id = id \
     WHERE source IN ('public_code', 'automatic') AND state <> 'revoked' AND holder LIKE 'email:%' AND coupon_id IS NULL LIMIT ?",
];
