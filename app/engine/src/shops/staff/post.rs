//! A post, which is a role in a shop with the branches that it is limited to, and who may give it
//! to someone.

use dibs_domain::{
    branch_form::BranchIndex,
    id::BranchId,
    refusal::{At, Code, Reason},
    shop::Branch,
    staff::Role,
};
use dibs_infra::Result;
use serde::Serialize;
use utoipa::ToSchema;

use crate::{shops::StaffAuth, versions};

/// A job in a shop.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Post {
    pub role: Role,
    /// The person's branch, if they are limited to exactly one.
    pub branch: Option<BranchId>,
    /// The branches that the person is limited to. Empty means the whole shop.
    pub branches: Vec<BranchId>,
}

impl Post {
    pub(crate) fn new(role: Role, mut branches: Vec<BranchId>) -> Self {
        branches.sort_unstable();
        branches.dedup();
        let branch = if let [only] = branches[..] { Some(only) } else { None };
        Self { role, branch, branches }
    }

    pub fn version(&self) -> String {
        versions::of(self)
    }

    /// True if the caller may give this post, change it or take it away.
    pub fn is_under(&self, auth: &StaffAuth) -> bool {
        auth.may(self.role.appointed_by()) && auth.covers(&self.branches)
    }

    /// Refuses unless [`Self::is_under`]. A manager of some branches does not see other posts, so
    /// for her they are `not_found`.
    pub(super) fn require_under(&self, auth: &StaffAuth) -> Result<()> {
        match (self.is_under(auth), auth.branches()) {
            (true, _) => Ok(()),
            (false, Some(_)) => Err(Code::NotFound.into()),
            (false, None) => Err(Code::Forbidden.because(Reason::RoleTooLow).into()),
        }
    }

    /// Makes the post that the caller asks to give. `typed` has ids or names, from the input's
    /// `field`, and `all` has the shop's branches, as read under its access lock.
    pub(super) fn parse(
        auth: &StaffAuth,
        role: Role,
        (field, typed): (&str, &[String]),
        all: &[Branch],
    ) -> Result<Self> {
        auth.require_role(role.appointed_by())?;
        if role == Role::Owner && !typed.is_empty() {
            return Err(Reason::OwnerHasAllBranches.at(field).into());
        }
        let index = BranchIndex::new(all);
        let open = |name: &String| match index.find(name)? {
            it if it.is_closed => Err(Reason::BranchClosed { name: it.name.clone() }),
            it => Ok(it.id),
        };
        let mut ids = typed.iter().map(open).collect::<Result<Vec<_>, Reason>>().at(field)?;
        if ids.is_empty() {
            ids.extend(auth.branch());
        }
        let post = Self::new(role, ids);
        if role == Role::Cashier && post.branches.len() > 1 {
            return Err(Reason::CashierHasOneBranch.at(field).into());
        }
        if !post.is_under(auth) {
            return Err(Code::Forbidden.because(Reason::NotOwnBranch).at(field).into());
        }
        Ok(post)
    }
}
