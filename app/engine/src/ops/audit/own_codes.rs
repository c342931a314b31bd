//! The audit's checks on own codes: their sequence, the coupons that got them, and their uploads.

pub const CHECKS: &[&str] = &[
    "SELECT CONCAT('template ', id, ': its stock does not fit its ', COALESCE(counted, 0), \
            ' own codes, of which the last is number ', COALESCE(highest, 0)) \
     FROM templates JOIN stock USING (id) \
     LEFT JOIN (SELECT template_id, COUNT(number) AS counted, MAX(number) AS highest \
                FROM own_codes GROUP BY template_id) AS counts ON template_id = id \
     WHERE (has_own_codes OR counted > 0) AND (COALESCE(counted, 0) <> COALESCE(highest, 0) \
     OR COALESCE(counted, 0) + issued <> movements + total OR NOT has_own_codes) LIMIT ?",
    "SELECT CONCAT('template ', id, ': has issued ', movements, ' coupons, but given ', \
            COALESCE(counted, 0), ' own codes') \
     FROM templates JOIN stock USING (id) \
     LEFT JOIN (SELECT template_id, COUNT(*) AS counted, MAX(number) AS highest \
                FROM own_code_issues GROUP BY template_id) AS counts ON template_id = id \
     WHERE has_own_codes AND (movements <> COALESCE(counted, 0) OR movements <> COALESCE(highest, 0)) LIMIT ?",
    "SELECT CONCAT('coupon ', coupon_id, ': does not have the own code that it was given') \
     FROM own_code_issues i LEFT JOIN own_codes o ON o.template_id = i.template_id AND o.number = i.number \
     LEFT JOIN coupons c ON c.id = coupon_id AND c.template_id = i.template_id AND c.own_code = o.code \
     WHERE c.id IS NULL LIMIT ?",
    "SELECT CONCAT('template ', template_id, ': one own code went to ', COUNT(*), ' coupons') \
     FROM coupons WHERE own_code IS NOT NULL GROUP BY template_id, own_code HAVING COUNT(*) > 1 LIMIT ?",
    "SELECT CONCAT('template ', template_id, ': its own codes are not those that its uploads added, marked and withdrew') \
     FROM (SELECT template_id, CAST(added AS SIGNED) AS added, CAST(marked AS SIGNED) AS marked, \
                  CAST(withdrawn AS SIGNED) AS withdrawn FROM own_code_uploads \
           UNION ALL SELECT template_id, -COUNT(*), 0, COUNT(number) - COUNT(*) FROM own_codes GROUP BY template_id \
           UNION ALL SELECT template_id, 0, -COUNT(*), 0 FROM coupons \
           WHERE own_code IS NOT NULL AND state = 'used' GROUP BY template_id) AS parts \
     GROUP BY template_id HAVING SUM(added) <> 0 OR SUM(marked) <> 0 OR SUM(withdrawn) <> 0 LIMIT ?",
    "SELECT CONCAT('own code upload ', id, ': ', added + failed, ' of ', row_count, ' rows are accounted for') \
     FROM own_code_uploads WHERE NOT marks_used AND added + failed <> row_count LIMIT ?",
    // The skipped rows of an older upload are being swept away.
    "SELECT CONCAT('own code upload ', id, ': says ', failed, ' rows failed, but lists ', COALESCE(counted, 0)) \
     FROM own_code_uploads LEFT JOIN (SELECT upload_id AS id, COUNT(*) AS counted FROM own_code_failures \
     GROUP BY upload_id) AS counts USING (id) \
     WHERE created_at > UTC_TIMESTAMP(3) - INTERVAL 29 DAY AND failed <> COALESCE(counted, 0) LIMIT ?",
];
