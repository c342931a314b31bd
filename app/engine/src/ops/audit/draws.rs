//! The audit's checks on draws, their entries and exclusions, and the prizes behind their awards.
//!
//! A draw whose entries have been swept is checked only by its awards.

pub const CHECKS: &[&str] = &[
    "SELECT CONCAT('draw ', id, ': says ', entry_count, ' entries, but there are ', COALESCE(counted, 0)) \
     FROM draws LEFT JOIN (SELECT draw_id, COUNT(*) AS counted FROM entries GROUP BY draw_id) AS counts \
     ON draw_id = id WHERE entry_rows = 'kept' AND entry_count <> COALESCE(counted, 0) LIMIT ?",
    "SELECT CONCAT('draw ', id, ': not every entry has one rank') \
     FROM draws LEFT JOIN (SELECT draw_id, SUM(LENGTH(entry_ids)) DIV 8 AS counted FROM ranks GROUP BY draw_id) AS counts \
     ON draw_id = id WHERE entry_rows = 'kept' AND entries_hash IS NOT NULL AND entry_count <> COALESCE(counted, 0) LIMIT ?",
    "SELECT CONCAT('draw ', id, ': says ', served, ' have had their turn, but there are ', COALESCE(counted, 0), ' awards') \
     FROM draws LEFT JOIN (SELECT draw_id, COUNT(*) AS counted FROM awards GROUP BY draw_id) AS counts \
     ON draw_id = id WHERE served <> COALESCE(counted, 0) LIMIT ?",
    "SELECT CONCAT('draw ', a.draw_id, ': the prize of entry ', entry_id, ' is missing or went to another') \
     FROM awards a LEFT JOIN draws d ON d.id = a.draw_id AND d.entry_rows <> 'kept' \
     LEFT JOIN entries e ON e.draw_id = a.draw_id AND e.id = entry_id \
     LEFT JOIN coupons c ON c.id = prize_id AND c.template_id = a.draw_id \
     AND (d.id IS NOT NULL OR c.holder = CONCAT('account:', e.account_id) OR c.holder LIKE 'customer:%' AND c.wallet_id = e.account_id) \
     LEFT JOIN orders o ON o.id = prize_id AND o.offer_id = a.draw_id AND (d.id IS NOT NULL OR o.account_id = e.account_id) \
     WHERE prize_id IS NOT NULL AND c.id IS NULL AND o.id IS NULL LIMIT ?",
    "SELECT CONCAT('draw ', d.id, ': has given out more or less than its awards') FROM draws d \
     WHERE (SELECT COUNT(prize_id) FROM awards WHERE draw_id = d.id) <> \
     (SELECT COUNT(*) FROM coupons WHERE template_id = d.id) + \
     (SELECT COUNT(*) FROM offers f JOIN orders o ON o.sale_id = f.sale_id AND offer_id = f.id WHERE f.id = d.id) LIMIT ?",
    "SELECT CONCAT('draw ', a.draw_id, ': entry ', a.entry_id, ' is excluded, but has a prize') \
     FROM awards a JOIN exclusions x ON x.entry_id = a.entry_id WHERE prize_id IS NOT NULL LIMIT ?",
    "SELECT CONCAT('draw ', d.id, ': the excluded entry ', e.id, ' is noted under another rank') \
     FROM entries e STRAIGHT_JOIN exclusions x ON x.entry_id = e.id JOIN draws d ON d.id = e.draw_id \
     LEFT JOIN ranks r ON r.draw_id = x.draw_id AND r.first_rank = x.entry_rank - (x.entry_rank - 1) MOD 1000 \
     WHERE d.entries_hash IS NOT NULL AND NOT (x.draw_id <=> d.id AND \
     SUBSTRING(r.entry_ids, (x.entry_rank - r.first_rank) * 8 + 1, 8) <=> UNHEX(LPAD(HEX(e.id), 16, '0'))) LIMIT ?",
    "SELECT CONCAT('draw ', e.draw_id, ': entry ', e.id, ' is both entered and withdrawn') \
     FROM entries e STRAIGHT_JOIN withdrawn_entries w ON w.entry_id = e.id LIMIT ?",
    "SELECT CONCAT('sale ', f.sale_id, ': account ', e.account_id, ' has entered for several sizes of product ', p.group_id) \
     FROM offers f JOIN products p ON p.id = f.product_id JOIN entries e ON e.draw_id = f.id \
     WHERE p.group_id IS NOT NULL GROUP BY f.sale_id, p.group_id, e.account_id HAVING COUNT(*) > 1 LIMIT ?",
];
