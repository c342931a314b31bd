//! The audit's checks that test shops stay apart from what is real.

pub const CHECKS: &[&str] = &[
    "SELECT CONCAT('shop ', id, ': is a test shop, but is on the front page') \
     FROM shops WHERE is_test AND is_listed LIMIT ?",
    "SELECT CONCAT('shop ', s.id, ': is a test shop, but has a live Stripe key') \
     FROM payment_accounts a JOIN shops s ON s.id = a.shop_id WHERE s.is_test AND NOT a.is_test LIMIT ?",
    "SELECT DISTINCT CONCAT('shop ', m.shop_id, ': is not a test shop, but has test messages') \
     FROM test_messages m JOIN shops s ON s.id = m.shop_id WHERE NOT s.is_test LIMIT ?",
];
