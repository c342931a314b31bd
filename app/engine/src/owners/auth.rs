//! Proof of who is acting in a shop, and how far they may go. Only the engine can make one.

use std::{ops::Deref, sync::Arc};

use dibs_domain::{
    holder::Actor,
    id::BranchId,
    refusal::{Code, Reason},
    shop::Shop,
    staff::Power,
};

use crate::Result;

/// Any of a shop's staff or keys. It is enough for the till.
#[derive(Clone, Debug)]
pub struct StaffAuth {
    pub(crate) shop: Arc<Shop>,
    pub(crate) actor: Actor,
    pub(crate) power: Power,
    pub(crate) branch: Option<BranchId>,
}

/// A pass that may manage the shop. Every function on what a shop sells and gives asks for one.
#[derive(Clone, Debug)]
pub struct ManagerAuth(StaffAuth);

impl StaffAuth {
    pub fn shop(&self) -> &Shop {
        &self.shop
    }

    pub fn actor(&self) -> Actor {
        self.actor
    }

    /// The one branch that a cashier works in.
    pub fn branch(&self) -> Option<BranchId> {
        self.branch
    }

    pub fn may(&self, power: Power) -> bool {
        self.power >= power
    }

    pub fn require(&self, power: Power) -> Result<()> {
        if self.may(power) {
            Ok(())
        } else {
            Err(Code::Forbidden.because(Reason::RoleTooLow).into())
        }
    }

    pub fn manage(self) -> Result<ManagerAuth> {
        self.require(Power::Manage).map(|()| ManagerAuth(self))
    }
}

impl Deref for ManagerAuth {
    type Target = StaffAuth;

    fn deref(&self) -> &StaffAuth {
        &self.0
    }
}
