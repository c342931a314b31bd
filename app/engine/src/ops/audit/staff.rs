//! The audit's checks on who is limited to which branches.

pub const CHECKS: &[&str] = &[
    "SELECT CONCAT('shop ', shop_id, ': account ', account_id, ' is limited to a branch that the shop lacks') \
     FROM staff WHERE (branch_id IS NOT NULL) + COALESCE(LENGTH(branch_ids) - LENGTH(REPLACE(branch_ids, ',', '')) + 1, 0) \
     <> (SELECT COUNT(*) FROM branches b WHERE b.shop_id = staff.shop_id \
     AND (b.id = branch_id OR FIND_IN_SET(b.id, branch_ids))) AND COALESCE(branch_id, branch_ids) IS NOT NULL LIMIT ?",
];
