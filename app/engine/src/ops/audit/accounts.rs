//! The audit's checks that guests and shops' customers keep within their bounds.

pub const CHECKS: &[&str] = &[
    "SELECT CONCAT('account ', a.id, ': a session of it is of another kind') FROM sessions s \
     JOIN accounts a ON a.id = s.account_id WHERE s.kind <> a.kind OR NOT (s.shop_id <=> a.shop_id) LIMIT ?",
    "SELECT CONCAT('account ', id, ': a guest or a customer has a password or a role') FROM accounts \
     WHERE kind <> 'full' AND (password_hash IS NOT NULL OR is_operator \
     OR EXISTS (SELECT 1 FROM staff WHERE account_id = id)) LIMIT ?",
    "SELECT CONCAT('shop ', c.shop_id, ': account ', account_id, ' is not the customer that it is listed as') \
     FROM shop_customers c LEFT JOIN accounts a ON a.id = account_id \
     WHERE NOT (a.shop_id <=> c.shop_id AND a.customer <=> c.customer) LIMIT ?",
    "SELECT CONCAT('coupon ', c.id, ': it is in the wallet of a customer of another shop') FROM coupons c \
     STRAIGHT_JOIN shop_customers s ON c.wallet_id = s.account_id STRAIGHT_JOIN templates t ON t.id = c.template_id \
     WHERE t.shop_id <> s.shop_id LIMIT ?",
];
