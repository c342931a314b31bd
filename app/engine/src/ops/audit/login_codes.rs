//! The audit's checks that no sign-in code was tried or used beyond its limits.

pub const CHECKS: &[&str] = &[
    "SELECT CONCAT('sign-in code ', id, ': had ', wrong_tries, ' wrong tries', IF(used_at IS NULL, '', ' before its use')) \
     FROM login_codes WHERE wrong_tries + (used_at IS NOT NULL) > 5 LIMIT ?",
    "SELECT CONCAT('sign-in code ', id, ': was used after it had expired') FROM login_codes \
     WHERE used_at >= created_at + INTERVAL 10 MINUTE LIMIT ?",
    "SELECT CONCAT('sign-in code ', MAX(id), ': its recipient had ', SUM(wrong_tries), ' wrong tries in a day') \
     FROM login_codes WHERE wrong_tries > 0 AND created_at > UTC_TIMESTAMP(3) - INTERVAL 1 DAY \
     GROUP BY recipient HAVING SUM(wrong_tries) > 20 LIMIT ?",
];
