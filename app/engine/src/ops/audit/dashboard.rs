//! The audit's checks on the dashboard's sums of orders and returns, and on its sums of sums. In
//! these tables, branch 1 stands for all branches and template 0 for all templates.

pub const CHECKS: &[&str] = &[
    "SELECT CONCAT('template ', template_id, ': its figures for ', day, ' are not the sum of those of the branches') FROM \
     (SELECT template_id, day, source, redeemed, discount, sales FROM use_totals \
      UNION ALL SELECT template_id, day, source, -redeemed, -discount, -sales FROM use_counts) AS parts \
     GROUP BY template_id, day, source HAVING SUM(redeemed) <> 0 OR SUM(discount) <> 0 OR SUM(sales) <> 0 LIMIT ?",
    "SELECT CONCAT('branch ', branch_id, ': its months do not add up to its days') FROM \
     (SELECT branch_id, template_id, first_day, redeemed, public_uses, discount, sales FROM branch_months \
      UNION ALL SELECT branch_id, IF(is_total, 0, template_id), day - INTERVAL (DAYOFMONTH(day) - 1) DAY, \
          -redeemed, IF(source IN ('public_code', 'automatic'), -redeemed, 0), -discount, -sales \
      FROM use_counts CROSS JOIN (SELECT FALSE AS is_total UNION ALL SELECT TRUE) AS copies WHERE branch_id <> 0) AS parts \
     GROUP BY branch_id, template_id, first_day \
     HAVING SUM(redeemed) <> 0 OR SUM(public_uses) <> 0 OR SUM(discount) <> 0 OR SUM(sales) <> 0 LIMIT ?",
    "SELECT CONCAT('sale ', sale_id, ': the orders on the dashboard are not its paid orders') FROM \
     (SELECT sale_id, branch_id, orders, sales FROM order_counts \
      UNION ALL SELECT sale_id, COALESCE(collected_branch_id, 0), -1, -total FROM orders WHERE state = 'paid' AND NOT is_test_payment \
      UNION ALL SELECT sale_id, 1, -1, -total FROM orders WHERE state = 'paid' AND NOT is_test_payment) AS parts \
     GROUP BY sale_id, branch_id HAVING SUM(orders) <> 0 OR SUM(sales) <> 0 LIMIT ?",
    "WITH partly AS (SELECT shop_id, branch_id, SUM(unit_price * returned) - refunded AS amount \
          FROM redemptions CROSS JOIN JSON_TABLE(price, '$.lines[*]' COLUMNS (quantity BIGINT PATH '$.quantity', \
               unit_price BIGINT PATH '$.unit_price', returned BIGINT PATH '$.returned')) AS line \
          WHERE state = 'confirmed' AND discount > 0 AND id IN (SELECT redemption_id FROM refunds) \
          GROUP BY id, shop_id, branch_id, refunded HAVING SUM(returned) < SUM(quantity)) \
     SELECT CONCAT('shop ', shop_id, ': the returned discounts on its dashboard are not those of its refunds') FROM \
     (SELECT shop_id, branch_id, amount FROM returned_discounts \
      UNION ALL SELECT shop_id, IF(is_total, 1, COALESCE(branch_id, 0)), -amount \
      FROM partly CROSS JOIN (SELECT FALSE AS is_total UNION ALL SELECT TRUE) AS copies) AS parts \
     GROUP BY shop_id, branch_id HAVING SUM(amount) <> 0 LIMIT ?",
];
