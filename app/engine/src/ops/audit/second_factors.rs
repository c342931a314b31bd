//! The audit's checks that a sign-in asks for exactly the second factors that are stored.

pub const CHECKS: &[&str] = &[
    "SELECT CONCAT('account ', f.account_id, ': has a second factor that no sign-in asks for') \
     FROM second_factors f LEFT JOIN accounts a ON a.id = f.account_id \
     WHERE a.id IS NULL OR NOT a.has_second_factor OR a.kind <> 'full' LIMIT ?",
    "SELECT CONCAT('account ', id, ': is asked for a second factor that it does not have') FROM accounts \
     WHERE has_second_factor AND NOT EXISTS (SELECT 1 FROM second_factors WHERE account_id = id) LIMIT ?",
];
