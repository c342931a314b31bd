//! The audit's checks on the sizes of products, and on requests to hear of a unit that comes back.

pub const CHECKS: &[&str] = &[
    "SELECT CONCAT('product ', p.id, ': differs from the first of its sizes') \
     FROM products p LEFT JOIN products model ON model.id = p.group_id WHERE p.group_id IS NOT NULL \
     AND NOT (p.size_label IS NOT NULL AND p.group_id <=> model.group_id AND p.shop_id <=> model.shop_id \
              AND p.name <=> model.name AND p.price <=> model.price AND p.description <=> model.description \
              AND p.picture_id <=> model.picture_id AND p.more_picture_ids <=> model.more_picture_ids) LIMIT ?",
    "SELECT CONCAT('sale ', o.sale_id, ': account ', o.account_id, ' has ', SUM(o.quantity), ' in the sizes of product ', \
                   p.group_id, ', over the limit of ', MAX(f.per_person)) \
     FROM products p JOIN offers f ON f.product_id = p.id JOIN orders o ON o.sale_id = f.sale_id AND o.offer_id = f.id \
     WHERE p.group_id IS NOT NULL AND o.state IN ('unpaid', 'paid') \
     GROUP BY o.sale_id, p.group_id, o.account_id HAVING SUM(o.quantity) > MAX(f.per_person) LIMIT ?",
    "SELECT CONCAT('account ', account_id, ': waits for ', claimable_id, ', which has no stock row') \
     FROM stock_alerts LEFT JOIN stock ON stock.id = claimable_id WHERE stock.id IS NULL LIMIT ?",
];
