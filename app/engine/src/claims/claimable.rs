//! The traits that let one claim path serve both a drop's coupons and an offer's goods.

use std::collections::HashMap;

use dibs_domain::{
    draw::Allocation,
    guards::Guards,
    id::{AccountId, Campaign, ShopId, StockId},
    refusal::Code,
    template::Phase,
};
use dibs_infra::{
    Result,
    db::{Conn, Tx},
};
use jiff::Timestamp;
use tokio::sync::OwnedMutexGuard;

use super::{
    claim::{Claim, Decisions},
    context::ClaimsContext,
};
use crate::stock::Availability;

/// A drop or an offer as the caches know it, which may be a second behind.
///
/// Nothing that can change is decided from this copy: the state, the stock and the limits are read
/// again under the lock, and so is a drop's window. An order's window and price do come from here,
/// which is safe because publishing a sale fixes them for good.
pub trait Claimable: Sized + Send + Sync + 'static {
    /// The claimable under its lock.
    type Locked: LockedClaimable;
    /// True if a small batch first tries a transaction that waits for no lock.
    const SHARES_COMMITS: bool = false;

    /// Loads the published drop or offer, through the caches.
    fn find(cx: &ClaimsContext, id: StockId) -> impl Future<Output = Result<Self>> + Send;
    fn phase(&self, now: Timestamp) -> Phase;
    fn shop(&self) -> ShopId;
    /// Returns the drop itself, or the offer's sale.
    fn campaign(&self) -> Campaign;
    /// Returns the most units that one shopper may have.
    fn per_person(&self) -> u32;
    /// Returns whether the prizes go to the first comers or by a draw.
    fn allocation(&self) -> Allocation;
    /// Returns what a shopper needs to get a ticket.
    fn guards(&self) -> Guards;
    fn opens_at(&self) -> Option<Timestamp>;
    /// Returns the claimable's secret random code, which is sealed into each of its tickets.
    fn ticket_secret(&self) -> [u8; 16];

    /// Reads the stock, and these claims' allowances and used tickets, without taking a lock.
    ///
    /// The read must be one statement. With several, the tickets could be from before a win and the
    /// stock from after it, and the winner would be told "sold out".
    fn read_availability(
        &self,
        conn: &mut Conn,
        claims: &[Claim],
    ) -> impl Future<Output = Result<Availability>> + Send;
    /// Returns those of the claims that it can cheaply prove to be `sold_out`. It is called when the
    /// last batch left nothing.
    fn find_sold_out(
        &self,
        _: &ClaimsContext,
        _: &[Claim],
    ) -> impl Future<Output = Result<Vec<Claim>>> + Send {
        async { Ok(Vec::new()) }
    }
    /// Decides and commits the claims more cheaply than [`super::decide::in_own_transaction`]
    /// would. Returns `None`, with nothing written, if it cannot.
    fn try_fast_path(
        &self,
        _: &ClaimsContext,
        _: &[Claim],
    ) -> impl Future<Output = Result<Option<Decisions<Prize<Self>>>>> + Send {
        async { Ok(None) }
    }
    /// Takes the in-process mutex of claimables that share one row lock, as a sale's offers do. The
    /// caller holds it around the transaction, so that a batch that must wait holds no connection.
    fn lock_mutex(
        &self,
        _: &ClaimsContext,
    ) -> impl Future<Output = Result<Option<OwnedMutexGuard<()>>>> + Send {
        async { Ok(None) }
    }
    /// Locks the claimable, and reads what these claims need. The reads are later statements than
    /// the lock, so they see whatever the lock's last holder committed.
    fn lock(
        &self,
        tx: &mut Tx,
        claims: &[Claim],
    ) -> impl Future<Output = Result<(Self::Locked, Availability)>> + Send;
    /// Loads the prizes that have these ids.
    fn prizes(
        conn: &mut Conn,
        ids: Vec<u64>,
    ) -> impl Future<Output = Result<HashMap<u64, Prize<Self>>>> + Send;
    /// Invalidates what is cached about shoppers who will now be told again of an earlier win.
    fn invalidate_winners(_: &ClaimsContext, _: &[AccountId]) -> impl Future<Output = ()> + Send {
        async {}
    }
}

/// A drop or an offer under its lock. It collects wins in memory until they are written.
pub trait LockedClaimable: Send {
    /// What a claim wins: a coupon or an order.
    type Prize: Clone + Send + Sync + 'static;

    /// Returns MySQL's time, read after the lock was taken.
    fn now(&self) -> Timestamp;
    fn phase(&self) -> Phase;
    fn closes_at(&self) -> Option<Timestamp>;
    /// True if the shop was suspended when the lock was taken. A ticket outlasts a suspension, so
    /// the check that was made when it was given is not enough.
    fn is_shop_suspended(&self) -> bool;
    /// True if a draw may still give out its prizes, which it does after the window has closed.
    fn can_award(&self) -> bool;
    /// Makes the prize for a claim, in memory. The claim must have passed [`Claim::check`].
    fn grant(&mut self, id: u64, claim: &Claim) -> Result<Self::Prize, Code>;
    /// Writes the prizes that were granted. The caller then commits.
    fn write(self, tx: &mut Tx) -> impl Future<Output = Result<()>> + Send;
}

/// What a claim on `S` wins.
pub type Prize<S> = <<S as Claimable>::Locked as LockedClaimable>::Prize;
