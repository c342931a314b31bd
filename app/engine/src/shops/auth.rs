//! Proof of who is acting in a shop, and with what permission. Only this feature can make one.

use std::{ops::Deref, sync::Arc};

use dibs_domain::{
    holder::Actor,
    id::BranchId,
    refusal::{Code, Reason},
    shop::Shop,
    staff::Permission,
};
use dibs_infra::Result;

/// Proves that the caller is one of a shop's staff or API keys. That is enough for the till.
#[derive(Clone, Debug)]
pub struct StaffAuth {
    pub(super) shop: Arc<Shop>,
    pub(super) actor: Actor,
    pub(super) permission: Permission,
    /// The branches that the caller is limited to. Empty means the whole shop.
    pub(super) branches: Vec<BranchId>,
}

/// Proves that the caller manages the whole shop or some of its branches. A function that takes one
/// keeps to [`StaffAuth::branches`].
#[derive(Clone, Debug)]
pub struct BranchManagerAuth(StaffAuth);

/// Proves that the caller may manage the whole shop. Every function that manages what a shop sells
/// or gives away takes one.
#[derive(Clone, Debug)]
pub struct ManagerAuth(BranchManagerAuth);

impl StaffAuth {
    pub fn shop(&self) -> &Shop {
        &self.shop
    }

    pub(crate) fn shared_shop(&self) -> Arc<Shop> {
        self.shop.clone()
    }

    pub fn actor(&self) -> Actor {
        self.actor
    }

    /// Returns the caller's branch, if they are limited to exactly one.
    pub fn branch(&self) -> Option<BranchId> {
        if let [only] = self.branches[..] { Some(only) } else { None }
    }

    /// Returns the branches that the caller is limited to, or `None` if they work in the whole shop.
    pub fn branches(&self) -> Option<&[BranchId]> {
        (!self.branches.is_empty()).then_some(&self.branches)
    }

    /// True if the caller works at this branch. What belongs to no branch is the whole shop's.
    pub fn works_at(&self, branch: Option<BranchId>) -> bool {
        self.branches().is_none_or(|own| branch.is_some_and(|branch| own.contains(&branch)))
    }

    /// True if the caller works at all of these branches. None stands for the whole shop.
    pub fn covers(&self, branches: &[BranchId]) -> bool {
        self.branches().is_none_or(|own| {
            !branches.is_empty() && branches.iter().all(|branch| own.contains(branch))
        })
    }

    /// True if the caller's role has this permission or a higher one, if only in some branches.
    pub fn may(&self, permission: Permission) -> bool {
        self.permission >= permission
    }

    /// Refuses with `forbidden` unless the caller has this permission in the whole shop.
    pub fn require(&self, permission: Permission) -> Result<()> {
        self.require_at(permission, None)
    }

    /// Refuses with `forbidden` unless the caller has this permission at this branch.
    pub fn require_at(&self, permission: Permission, branch: Option<BranchId>) -> Result<()> {
        self.require_role(permission)?;
        match self.works_at(branch) {
            true => Ok(()),
            false => Err(Code::Forbidden.because(Reason::LimitedToBranches).into()),
        }
    }

    /// Refuses with `forbidden` unless [`Self::may`]. The caller must then keep to the branches.
    pub fn require_role(&self, permission: Permission) -> Result<()> {
        if self.may(permission) {
            Ok(())
        } else {
            Err(Code::Forbidden.because(Reason::RoleTooLow).into())
        }
    }

    /// Upgrades this to a [`BranchManagerAuth`], or refuses if the caller is no manager.
    pub fn manage_branches(self) -> Result<BranchManagerAuth> {
        self.require_role(Permission::Manage).map(|()| BranchManagerAuth(self))
    }

    /// Upgrades this to a [`ManagerAuth`], or refuses if the caller may not manage the whole shop.
    pub fn manage(self) -> Result<ManagerAuth> {
        self.require(Permission::Manage).map(|()| ManagerAuth(BranchManagerAuth(self)))
    }

    /// True if the caller may manage the whole shop.
    pub fn manages_shop(&self) -> bool {
        self.may(Permission::Manage) && self.branches().is_none()
    }
}

impl Deref for BranchManagerAuth {
    type Target = StaffAuth;

    fn deref(&self) -> &StaffAuth {
        &self.0
    }
}

impl Deref for ManagerAuth {
    type Target = BranchManagerAuth;

    fn deref(&self) -> &BranchManagerAuth {
        &self.0
    }
}
