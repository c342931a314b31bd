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
    pub(super) branch: Option<BranchId>,
}

/// Proves that the caller may manage the shop. Every function that manages what a shop sells or
/// gives away takes one.
#[derive(Clone, Debug)]
pub struct ManagerAuth(StaffAuth);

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

    /// Returns the one branch that a cashier works in, or `None` if the caller is not tied to one.
    pub fn branch(&self) -> Option<BranchId> {
        self.branch
    }

    /// Returns true if the caller has this permission or a higher one.
    pub fn may(&self, permission: Permission) -> bool {
        self.permission >= permission
    }

    /// Refuses with `forbidden` unless the caller has this permission or a higher one.
    pub fn require(&self, permission: Permission) -> Result<()> {
        if self.may(permission) {
            Ok(())
        } else {
            Err(Code::Forbidden.because(Reason::RoleTooLow).into())
        }
    }

    /// Upgrades this to a [`ManagerAuth`], or refuses if the caller may not manage the shop.
    pub fn manage(self) -> Result<ManagerAuth> {
        self.require(Permission::Manage).map(|()| ManagerAuth(self))
    }
}

impl Deref for ManagerAuth {
    type Target = StaffAuth;

    fn deref(&self) -> &StaffAuth {
        &self.0
    }
}
