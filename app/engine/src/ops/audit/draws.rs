//! The audit's checks on draws, their entries, and the prizes behind their awards.

pub const CHECKS: &[&str] = &[
    "SELECT CONCAT('draw ', id, ': says ', entry_count, ' entries, but there are ', COALESCE(counted, 0)) \
     FROM draws LEFT JOIN (SELECT draw_id, COUNT(*) AS counted FROM entries GROUP BY draw_id) AS counts \
     ON draw_id = id WHERE entry_count <> COALESCE(counted, 0) LIMIT ?",
    "SELECT CONCAT('draw ', id, ': not every entry has one rank') \
     FROM draws LEFT JOIN (SELECT draw_id, SUM(LENGTH(entry_ids)) DIV 8 AS counted FROM ranks GROUP BY draw_id) AS counts \
     ON draw_id = id WHERE entries_hash IS NOT NULL AND entry_count <> COALESCE(counted, 0) LIMIT ?",
    "SELECT CONCAT('draw ', id, ': says ', served, ' have had their turn, but there are ', COALESCE(counted, 0), ' awards') \
     FROM draws LEFT JOIN (SELECT draw_id, COUNT(*) AS counted FROM awards GROUP BY draw_id) AS counts \
     ON draw_id = id WHERE served <> COALESCE(counted, 0) LIMIT ?",
    "SELECT CONCAT('draw ', a.draw_id, ': the prize of entry ', entry_id, ' is missing or went to another') \
     FROM awards a LEFT JOIN entries e ON e.draw_id = a.draw_id AND e.id = entry_id \
     LEFT JOIN coupons c ON c.id = prize_id AND c.template_id = a.draw_id \
     AND (c.holder = CONCAT('account:', e.account_id) OR c.holder LIKE 'customer:%' AND c.wallet_id = e.account_id) \
     LEFT JOIN orders o ON o.id = prize_id AND o.offer_id = a.draw_id AND o.account_id = e.account_id \
     WHERE prize_id IS NOT NULL AND c.id IS NULL AND o.id IS NULL LIMIT ?",
    "SELECT CONCAT('draw ', d.id, ': has given out more or less than its awards') FROM draws d \
     WHERE (SELECT COUNT(prize_id) FROM awards WHERE draw_id = d.id) <> \
     (SELECT COUNT(*) FROM coupons WHERE template_id = d.id) + \
     (SELECT COUNT(*) FROM offers f JOIN orders o ON o.sale_id = f.sale_id AND offer_id = f.id WHERE f.id = d.id) LIMIT ?",
];
