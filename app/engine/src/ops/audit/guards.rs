//! The audit's checks on who may take part in drops and sales.

pub const CHECKS: &[&str] = &[
    "SELECT CONCAT('template ', t.id, ': its member list does not fit who may take part, or is of another shop') \
     FROM templates t LEFT JOIN member_lists l ON l.id = t.member_list_id \
     WHERE (t.who = 'members') <> (t.member_list_id IS NOT NULL) OR l.shop_id <> t.shop_id LIMIT ?",
    "SELECT CONCAT('sale ', s.id, ': its member list does not fit who may take part, or is of another shop') \
     FROM flash_sales s LEFT JOIN member_lists l ON l.id = s.member_list_id \
     WHERE (s.who = 'members') <> (s.member_list_id IS NOT NULL) OR l.shop_id <> s.shop_id LIMIT ?",
];
