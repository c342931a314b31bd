//! The audit's check on shops' short addresses.

pub const CHECKS: &[&str] = &[
    "SELECT CONCAT('shop ', id, ': its short address does not lead to it') \
     FROM shops LEFT JOIN shop_slugs USING (slug) WHERE slug <> '' AND NOT (shop_id <=> id) LIMIT ?",
];
