//! The audit's check on the counts behind the daily caps on texts.

/// Older days are left out, since a sweep may be halfway through one.
pub const CHECKS: &[&str] = &[
    "SELECT CONCAT('texts of ', DATE(starts_at), ': the site counts ', in_all, ', but its shops ', of_shops) \
     FROM (SELECT starts_at, SUM(IF(scope = 'site', texts, 0)) AS in_all, SUM(IF(scope = 'shop', texts, 0)) AS of_shops \
     FROM text_counts WHERE starts_at > UTC_TIMESTAMP(3) - INTERVAL 2 DAY GROUP BY starts_at) AS sums \
     WHERE in_all <> of_shops LIMIT ?",
];
