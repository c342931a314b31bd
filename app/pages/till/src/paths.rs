//! The paths of a shop's till.

use dibs_domain::id::BranchId;
use dibs_engine::shops::StaffAuth;

use crate::kit::links;

pub fn till(auth: &StaffAuth) -> String {
    format!("{}/till", links::shop(auth.shop().id))
}

/// Returns the path of the till for the next customer, at the same branch.
pub fn next_customer(auth: &StaffAuth, branch: Option<BranchId>) -> String {
    let branch = branch.filter(|_| auth.branch().is_none()).map(|id| id.to_string());
    links::with_query(&till(auth), &[("branch", &branch.unwrap_or_default())])
}
