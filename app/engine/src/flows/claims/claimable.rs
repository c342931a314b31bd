//! What the claim path needs of a thing that a crowd can grab: a drop's coupons, or an offer's goods.

use std::collections::HashMap;

use dibs_domain::{
    draw::Allocation,
    guards::Guards,
    id::{AccountId, ShopId, StockId},
    refusal::Code,
    template::Phase,
};
use jiff::Timestamp;
use tokio::sync::OwnedMutexGuard;

use super::{settling::Settled, ticket::Ticket};
use crate::{Engine, Result, mechanisms::db::Conn, owners::coupons::TicketId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Claim {
    pub ticket: Ticket,
    pub quantity: u32,
}

/// A claimable as the caches know it, which may be a second behind. It decides nothing.
pub trait Claimable: Sized + Send + Sync + 'static {
    /// The claimable under its lock.
    type Open: Open;

    fn find(engine: &Engine, id: StockId) -> impl Future<Output = Result<Self>> + Send;
    fn phase(&self, now: Timestamp) -> Phase;
    fn shop(&self) -> ShopId;
    fn per_person(&self) -> u32;
    fn allocation(&self) -> Allocation;
    fn guards(&self) -> Guards;
    fn opens_at(&self) -> Option<Timestamp>;
    /// Random, and sealed into each of its tickets.
    fn drop_code(&self) -> [u8; 16];

    /// It must be one statement. Read apart, the tickets could be from before a win and the stock
    /// from after it, and the winner would be told "sold out".
    fn read(&self, conn: &mut Conn, claims: &[Claim])
    -> impl Future<Output = Result<Books>> + Send;
    /// Settles them in a cheaper way than [`super::settling::alone`], if it can.
    fn shortcut(
        &self,
        _: &Engine,
        _: &[Claim],
    ) -> impl Future<Output = Result<Option<Settled<Prize<Self>>>>> + Send {
        async { Ok(None) }
    }
    /// Held around the transaction by claimables that share one lock.
    fn turn(&self, _: &Engine) -> impl Future<Output = Result<Option<OwnedMutexGuard<()>>>> + Send {
        async { Ok(None) }
    }
    /// Everything is read after the lock, in later statements.
    fn lock(
        &self,
        tx: &mut Conn,
        claims: &[Claim],
    ) -> impl Future<Output = Result<(Self::Open, Books)>> + Send;
    /// What these ids were won as.
    fn prizes(
        conn: &mut Conn,
        ids: Vec<u64>,
    ) -> impl Future<Output = Result<HashMap<u64, Prize<Self>>>> + Send;
    /// Runs before any of these is told of their win.
    fn forget(&self, engine: &Engine, winners: &[AccountId]) -> impl Future<Output = ()> + Send;
}

pub trait Open: Send {
    type Prize: Clone + Send + Sync + 'static;

    /// By MySQL's clock, after the lock was taken.
    fn now(&self) -> Timestamp;
    fn phase(&self) -> Phase;
    fn closes_at(&self) -> Option<Timestamp>;
    /// Whether a draw may still give out its prizes, which it does outside the window.
    fn can_award(&self) -> bool;
    /// For a claim that the books allow.
    fn grant(&mut self, id: u64, claim: &Claim) -> Result<Self::Prize, Code>;
    fn write(self, tx: &mut Conn) -> impl Future<Output = Result<()>> + Send;
}

pub type Prize<S> = <<S as Claimable>::Open as Open>::Prize;

/// What MySQL knew of a batch's stock, accounts and tickets at one moment.
pub struct Books {
    pub remaining: u32,
    /// How many more each of the batch's accounts may have.
    pub allowances: HashMap<AccountId, u32>,
    /// With the id of what each won.
    pub used_tickets: HashMap<TicketId, u64>,
}

impl Books {
    /// Someone at their limit is told so even when the stock is gone: a restock would not help them.
    pub fn allow(&self, claim: &Claim) -> Result<(), Code> {
        match self.allowances.get(&claim.ticket.account) {
            Some(allowance) if claim.quantity > *allowance => Err(Code::LimitReached),
            _ if claim.quantity > self.remaining => Err(Code::SoldOut),
            _ => Ok(()),
        }
    }

    pub fn take(&mut self, claim: &Claim, id: u64) {
        self.remaining -= claim.quantity;
        self.allowances.entry(claim.ticket.account).and_modify(|left| *left -= claim.quantity);
        self.used_tickets.insert(claim.ticket.id, id);
    }
}
