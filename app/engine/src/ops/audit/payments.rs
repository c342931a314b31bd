//! The audit's checks that every payment that was taken pays for one order, or is being returned.

pub const CHECKS: &[&str] = &[
    "SELECT CONCAT('payment ', p.id, ': does not fit its order') FROM payments p LEFT JOIN orders o ON o.id = order_id \
     WHERE NOT (o.shop_id <=> p.shop_id AND o.sale_id <=> p.sale_id \
                AND (o.total <=> amount OR refund_cause <=> 'wrong_amount')) LIMIT ?",
    "SELECT CONCAT('payment ', p.id, ': is ', p.state, ', but its order is ', o.state, \
     IF(o.payment_ref <=> reference, ' with it', ' without it')) FROM payments p JOIN orders o ON o.id = order_id \
     WHERE reference IS NOT NULL AND p.state <> 'taken' \
     AND (p.state = 'paid') <> (o.state = 'paid' AND o.payment_ref <=> reference) LIMIT ?",
    "SELECT CONCAT('payment ', id, ': its money or its refund does not fit its state') FROM payments \
     WHERE (state IN ('starting', 'open', 'closed')) <> (reference IS NULL) \
     OR (state IN ('refunding', 'refunded', 'refund_failed', 'refunded_by_hand')) <> (refund_cause IS NOT NULL) \
     OR (state = 'refunded' AND refunded < amount) OR refunded > amount LIMIT ?",
    "SELECT CONCAT('shop ', shop_id, ': the money of ', reference, ' is counted ', COUNT(*), ' times') FROM payments \
     WHERE reference IS NOT NULL GROUP BY shop_id, account, reference HAVING COUNT(*) > 1 LIMIT ?",
    "SELECT CONCAT('order ', o.id, ': is marked as a test, but has no such payment') FROM orders o WHERE is_test_payment \
     AND NOT EXISTS (SELECT 1 FROM payments p WHERE order_id = o.id AND p.is_test AND reference = o.payment_ref) LIMIT ?",
    "SELECT CONCAT('payment ', p.id, ': is ', state, ', but no job follows it') FROM payments p LEFT JOIN \
     (SELECT DISTINCT CAST(JSON_UNQUOTE(JSON_EXTRACT(payload, '$.payment')) AS UNSIGNED) AS payment_id, \
      CAST(JSON_UNQUOTE(JSON_EXTRACT(payload, '$.wake')) AS UNSIGNED) AS wake FROM jobs \
      WHERE queue IN ('payments', 'payment_polls') AND run_at IS NOT NULL AND payload LIKE '%\"wake\":%') AS followed \
     ON payment_id = p.id AND wake = wakes \
     WHERE state IN ('starting', 'open', 'taken', 'refunding') AND payment_id IS NULL LIMIT ?",
];
