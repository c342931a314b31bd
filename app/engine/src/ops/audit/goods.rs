//! The audit's checks on products and their movements, deductions and returns, offers and orders.

pub const CHECKS: &[&str] = &[
    "SELECT CONCAT('product ', p.id, ': its stock is not the sum of its movements') \
     FROM products p LEFT JOIN stock USING (id) \
     LEFT JOIN (SELECT product_id, COUNT(*) AS counted, MAX(number) AS newest, SUM(quantity) AS available, \
                SUM(IF(kind IN ('restock', 'write_off'), quantity, 0)) AS put_in \
                FROM movements GROUP BY product_id) AS sums ON product_id = p.id \
     WHERE NOT (total <=> COALESCE(put_in, 0) AND total <=> issued + COALESCE(available, 0) \
                AND movements <=> COALESCE(counted, 0) AND movements <=> COALESCE(newest, 0)) LIMIT ?",
    "SELECT CONCAT('product ', m.product_id, ': movement ', m.number, ' does not follow from the one before') \
     FROM movements m LEFT JOIN movements earlier ON earlier.product_id = m.product_id AND earlier.number = m.number - 1 \
     WHERE m.available <> CAST(COALESCE(earlier.available, 0) AS SIGNED) + m.quantity LIMIT ?",
    "SELECT CONCAT('shop ', shop_id, ': deduction ', ref, ' of ', sku, ' does not match its movements and returns') FROM \
     (SELECT shop_id, ref, CAST(sku AS BINARY) AS sku, quantity AS taken, returned AS moved_back, returned AS recorded \
      FROM deductions, JSON_TABLE(content, '$[*]' COLUMNS (sku VARCHAR(64) CHARACTER SET utf8mb4 PATH '$.sku', \
           quantity BIGINT PATH '$.quantity', returned BIGINT PATH '$.returned')) AS line \
      UNION ALL SELECT shop_id, note, sku, LEAST(quantity, 0), -GREATEST(quantity, 0), 0 \
      FROM movements JOIN products ON id = product_id WHERE kind IN ('deduction', 'return') \
      UNION ALL SELECT shop_id, deduction_ref, CAST(sku AS BINARY), 0, 0, -quantity \
      FROM returns, JSON_TABLE(content, '$[*]' COLUMNS (sku VARCHAR(64) CHARACTER SET utf8mb4 PATH '$.sku', \
           quantity BIGINT PATH '$.quantity')) AS line) AS parts \
     GROUP BY shop_id, ref, sku \
     HAVING SUM(taken) <> 0 OR SUM(moved_back) <> 0 OR SUM(recorded) <> 0 OR MAX(recorded) > MAX(taken) LIMIT ?",
    "SELECT CONCAT('product ', product_id, ': its offers do not have what was set aside for them') FROM \
     (SELECT product_id, quantity FROM movements WHERE kind IN ('set_aside', 'unsold') \
      UNION ALL SELECT product_id, total FROM offers JOIN stock USING (id)) AS parts \
     GROUP BY product_id HAVING SUM(quantity) <> 0 LIMIT ?",
    "SELECT CONCAT('offer ', o.id, ': stock says ', COALESCE(issued, 'nothing'), ' sold, but its orders have ', COALESCE(units, 0)) \
     FROM offers o JOIN flash_sales s ON s.id = sale_id LEFT JOIN stock ON stock.id = o.id \
     LEFT JOIN (SELECT offer_id, SUM(quantity) AS units FROM orders WHERE state IN ('unpaid', 'paid') \
                OR id IN (SELECT order_id FROM shipments WHERE is_shipped) GROUP BY offer_id) AS sums ON offer_id = o.id \
     WHERE was_published AND NOT issued <=> COALESCE(units, 0) LIMIT ?",
    "SELECT CONCAT('offer ', o.id, ': has ', total, ' units, which does not fit a sale that is ', state) \
     FROM offers o JOIN flash_sales s ON s.id = sale_id JOIN stock ON stock.id = o.id \
     WHERE total <> IF(state = 'published', o.stock, issued) OR total > o.stock LIMIT ?",
    "SELECT CONCAT('offer ', offer_id, ': account ', account_id, ' has ', SUM(quantity), ', over the limit of ', per_person) \
     FROM orders JOIN offers ON offers.id = offer_id WHERE state IN ('unpaid', 'paid') \
     GROUP BY offer_id, account_id, per_person HAVING SUM(quantity) > per_person LIMIT ?",
    "SELECT CONCAT('sale ', sale_id, ': account ', account_id, ' has ', SUM(quantity), ', over the limit of ', per_person) \
     FROM orders o JOIN flash_sales s ON s.id = sale_id WHERE o.state IN ('unpaid', 'paid') AND per_person IS NOT NULL \
     GROUP BY sale_id, account_id, per_person HAVING SUM(quantity) > per_person LIMIT ?",
    "SELECT CONCAT('order ', o.id, ': does not fit its offer') FROM orders o LEFT JOIN offers ON offers.id = offer_id \
     LEFT JOIN flash_sales s ON s.id = o.sale_id \
     WHERE NOT (o.sale_id <=> offers.sale_id AND total <=> price * quantity + COALESCE(shipping_fee, 0)) LIMIT ?",
    "SELECT CONCAT('order ', id, ': its payment or its timer does not fit its state') FROM orders \
     WHERE (state IN ('paid', 'refunded')) <> (payment_ref IS NOT NULL) \
     OR (state = 'unpaid') <> (lapses_at IS NOT NULL) LIMIT ?",
    "SELECT CONCAT('order ', id, ': its hand-over does not fit its payment') FROM orders \
     WHERE IF(collected_at IS NULL, collection_ref IS NOT NULL OR collected_by IS NOT NULL OR is_collected_by_api, \
              paid_at IS NULL) LIMIT ?",
];
