//! The audit's checks on coupons: stock, limits, and the rows of lists.

pub const CHECKS: &[&str] = &[
    "SELECT CONCAT('template ', stock.id, ': stock says ', issued, ' issued, but there are ', \
            COALESCE(counted, 0), ' coupons') \
     FROM stock JOIN templates USING (id) \
     LEFT JOIN (SELECT template_id, SUM(state <> 'revoked') AS counted \
                           FROM coupons GROUP BY template_id) AS counts ON template_id = stock.id \
     WHERE issued <> COALESCE(counted, 0) LIMIT ?",
    "SELECT CONCAT('template ', id, ': the dashboard says ', COALESCE(counted, 0), ' issued, but stock says ', issued) \
     FROM templates JOIN stock USING (id) LEFT JOIN (SELECT template_id, SUM(issued) AS counted FROM issue_counts \
     GROUP BY template_id) AS counts ON template_id = id WHERE audience NOT IN ('code', 'automatic') AND issued <> COALESCE(counted, 0) LIMIT ?",
    "SELECT CONCAT('stock ', id, ': ', issued, ' issued from a stock of ', total) \
     FROM stock WHERE issued > total LIMIT ?",
    "SELECT CONCAT('template ', templates.id, ': no stock row') \
     FROM templates LEFT JOIN stock USING (id) WHERE stock.id IS NULL LIMIT ?",
    "SELECT CONCAT('template ', template_id, ': ', holder, ' holds ', held, ', over the limit of ', \
            per_person) \
     FROM (SELECT template_id, holder, SUM(state <> 'revoked') AS held FROM coupons \
           WHERE holder IS NOT NULL GROUP BY template_id, holder HAVING held > 1) AS holdings \
     JOIN templates ON templates.id = template_id WHERE held > per_person LIMIT ?",
    "SELECT CONCAT('template ', template_id, ': ', holder, ' has ', COUNT(*), \
            ' coupons, but the last is number ', MAX(ordinal)) \
     FROM coupons WHERE holder IS NOT NULL GROUP BY template_id, holder \
     HAVING COUNT(*) <> MAX(ordinal) LIMIT ?",
    "SELECT CONCAT('coupon ', coupons.id, ': template ', template_id, ' is missing or a draft') \
     FROM coupons LEFT JOIN templates ON templates.id = template_id \
     WHERE templates.id IS NULL OR templates.state = 'draft' LIMIT ?",
    "SELECT CONCAT('coupon ', coupons.id, ': its wallet ', wallet_id, ' is no account') \
     FROM coupons LEFT JOIN accounts ON accounts.id = wallet_id \
     WHERE wallet_id IS NOT NULL AND accounts.id IS NULL LIMIT ?",
    "SELECT CONCAT('coupon ', id, ': held by ', holder, ', but not in that wallet') FROM coupons \
     WHERE holder LIKE 'account:%' AND source NOT IN ('public_code', 'automatic') \
     AND NOT holder <=> CONCAT('account:', wallet_id) AND NOT EXISTS (SELECT 1 FROM joined_guests \
     WHERE account_id = wallet_id AND holder = CONCAT('account:', guest_id)) LIMIT ?",
    "SELECT CONCAT('coupon ', id, ': won in a drop with no ticket or no holder') FROM coupons \
     WHERE source = 'drop' AND (ticket IS NULL OR holder IS NULL) LIMIT ?",
    "SELECT CONCAT('coupon ', id, ': its wallet would not list it') FROM coupons c \
     LEFT JOIN wallet_entries w ON w.wallet_id = c.wallet_id AND coupon_id = id \
     WHERE c.wallet_id IS NOT NULL AND NOT holder <=> CONCAT('account:', c.wallet_id) AND coupon_id IS NULL LIMIT ?",
    "SELECT CONCAT('coupon ', MAX(c.id), ': its ticket had already won') FROM templates t \
     STRAIGHT_JOIN coupons c FORCE INDEX (by_template) ON template_id = t.id \
     WHERE per_person > 1 AND ticket IS NOT NULL GROUP BY ticket HAVING COUNT(*) > 1 LIMIT ?",
    "SELECT CONCAT('coupon ', id, ': its state is unknown') FROM coupons \
     WHERE state NOT IN ('unused', 'held', 'used', 'revoked') LIMIT ?",
    "SELECT CONCAT('coupon ', id, ': expired when it was issued') FROM coupons \
     WHERE expires_at <= issued_at LIMIT ?",
    "SELECT CONCAT('coupon ', coupon_id, ': its holder refused marketing, in a list that did not send it') \
     FROM coupon_opt_outs LEFT JOIN coupons ON coupons.id = coupon_id \
     WHERE NOT coupons.distribution_id <=> coupon_opt_outs.distribution_id LIMIT ?",
    "SELECT CONCAT('distribution ', id, ': says ', issued, ' issued and ', failed, ' failed, but \
            there are ', COALESCE(coupon_count, 0), ' coupons and ', COALESCE(failure_count, 0), ' failures') \
     FROM distributions \
     LEFT JOIN (SELECT distribution_id AS id, COUNT(*) AS coupon_count FROM coupons \
                GROUP BY distribution_id) AS issues USING (id) \
     LEFT JOIN (SELECT distribution_id AS id, COUNT(*) AS failure_count FROM distribution_failures \
                GROUP BY distribution_id) AS failures USING (id) \
     WHERE issued <> COALESCE(coupon_count, 0) OR failed <> COALESCE(failure_count, 0) LIMIT ?",
    "SELECT CONCAT('distribution ', id, ': ', issued + failed, ' of ', row_count, ' rows are accounted for') \
     FROM distributions WHERE issued + failed > row_count \
     OR (state IN ('done', 'cancelled', 'failed') AND issued + failed <> row_count) LIMIT ?",
    "SELECT CONCAT('distribution ', distribution_id, ': row ', list_row, ' ended ', COUNT(*), ' times') \
     FROM (SELECT distribution_id, list_row FROM coupons WHERE distribution_id IS NOT NULL \
           UNION ALL SELECT distribution_id, list_row FROM distribution_failures) AS endings \
     GROUP BY distribution_id, list_row HAVING COUNT(*) > 1 LIMIT ?",
];
