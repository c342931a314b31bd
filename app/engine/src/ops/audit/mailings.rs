//! The audit's checks on the counts of mailings.

pub const CHECKS: &[&str] = &[
    "SELECT CONCAT('mailing ', id, ': has more results than messages') FROM mailings \
     WHERE sent + refused + skipped > total LIMIT ?",
    "SELECT CONCAT('mailing ', id, ': says ', refused + skipped, ' were not sent, but lists ', counted) \
     FROM mailings JOIN (SELECT mailing_id, COUNT(*) AS counted FROM unsent_messages GROUP BY mailing_id) AS counts \
     ON mailing_id = id WHERE counted > refused + skipped LIMIT ?",
    "SELECT CONCAT('mailing ', id, ': says ', total - sent - refused - skipped, ' are waiting, but ', COALESCE(counted, 0), ' are queued') \
     FROM mailings LEFT JOIN (SELECT CAST(JSON_UNQUOTE(JSON_EXTRACT(payload, '$.mailing.id')) AS UNSIGNED) AS mailing_id, \
     COUNT(*) AS counted FROM jobs WHERE payload LIKE '%\"mailing\":{%' GROUP BY 1) AS counts ON mailing_id = id \
     WHERE NOT is_stopped AND total - sent - refused - skipped <> COALESCE(counted, 0) LIMIT ?",
];
