//! The audit's checks on member lists and their uploads.

pub const CHECKS: &[&str] = &[
    "SELECT CONCAT('member list ', id, ': says ', l.members, ' members, but has ', COALESCE(counted, 0)) \
     FROM member_lists l LEFT JOIN (SELECT generation, COUNT(*) AS counted FROM members GROUP BY generation) AS counts \
     USING (generation) WHERE l.members <> COALESCE(counted, 0) LIMIT ?",
    "SELECT CONCAT('member list ', id, ': its members have ', COALESCE(named, 0), ' aliases, but ', COALESCE(indexed, 0), ' lead to them') \
     FROM member_lists \
     LEFT JOIN (SELECT generation, SUM(1 + (LOCATE(x'0a', aliases) > 0)) AS named FROM members \
                WHERE LENGTH(aliases) > 0 GROUP BY generation) AS own USING (generation) \
     LEFT JOIN (SELECT generation, COUNT(*) AS indexed FROM member_aliases GROUP BY generation) AS counts USING (generation) \
     WHERE COALESCE(named, 0) <> COALESCE(indexed, 0) LIMIT ?",
    "SELECT CONCAT('member upload ', id, ': says ', invalid + duplicates, ' rows failed, but lists ', COALESCE(counted, 0)) \
     FROM member_uploads LEFT JOIN (SELECT reading_id, COUNT(*) AS counted FROM member_upload_rows WHERE is_failure \
     GROUP BY reading_id) AS counts USING (reading_id) WHERE invalid + duplicates <> COALESCE(counted, 0) LIMIT ?",
    "SELECT CONCAT('member upload ', id, ': ', loaded, ' of ', row_count, ' rows are accounted for') \
     FROM member_uploads WHERE loaded > row_count OR (state = 'done' AND loaded <> row_count) LIMIT ?",
];
