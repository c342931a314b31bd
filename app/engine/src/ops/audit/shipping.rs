//! The audit's checks on shipments and delivery addresses.

pub const CHECKS: &[&str] = &[
    "SELECT CONCAT('order ', o.id, ': its shipment does not fit its state') \
     FROM orders o JOIN flash_sales f ON f.id = o.sale_id LEFT JOIN shipments s ON s.order_id = o.id \
     WHERE IF(f.shipping_fee IS NOT NULL AND (o.state = 'paid' OR o.collected_at IS NOT NULL), \
              NOT (s.is_shipped <=> (o.collected_at IS NOT NULL) AND s.shop_id <=> o.shop_id \
                   AND s.sale_id <=> o.sale_id AND s.offer_id <=> o.offer_id), \
              s.order_id IS NOT NULL) LIMIT ?",
    "SELECT CONCAT('order ', a.order_id, ': has an address that it should not have') \
     FROM order_addresses a LEFT JOIN orders o ON o.id = a.order_id AND o.sale_id = a.sale_id AND o.account_id = a.account_id \
     LEFT JOIN flash_sales f ON f.id = o.sale_id LEFT JOIN joined_guests j ON j.guest_id = a.account_id \
     LEFT JOIN accounts buyer ON buyer.id = COALESCE(j.account_id, a.account_id) \
     WHERE f.shipping_fee IS NULL OR buyer.username = CONCAT('(deleted ', buyer.id, ')') LIMIT ?",
];
