//! The entry points for a shopper who enters a draw, changes size or withdraws.

use std::net::IpAddr;

use dibs_domain::{
    account::Shopper,
    draw::Allocation,
    id::{ClaimableId, EntryId, StockId},
    locale::Locale,
};
use dibs_infra::{Result, boxed};

use super::{batch, context::DrawsContext, reads, views::Request};
use crate::claims::{self, Claimable, ClaimableDrop, ClaimableOffer, Win};

/// Returns true if a drop or an offer is given out by a draw.
#[boxed]
pub async fn is_draw(cx: &DrawsContext, claimable: ClaimableId) -> Result<bool> {
    let allocation = match claimable {
        ClaimableId::Drop(id) => ClaimableDrop::find(&cx.claims, id.into()).await?.allocation(),
        ClaimableId::Offer(id) => ClaimableOffer::find(&cx.claims, id.into()).await?.allocation(),
    };
    Ok(allocation == Allocation::Draw)
}

/// Enters an account in a draw, and succeeds only after the commit. `sealed` is the shopper's
/// encrypted ticket, and `from` their IP address. An account that has already entered gets the same
/// entry back, at any time. If that entry is for another size of the product, it moves to this one.
/// An account whose mailbox or number has entered under another account is refused.
#[boxed]
pub async fn enter(
    cx: &DrawsContext,
    shopper: Shopper,
    claimable: ClaimableId,
    sealed: &str,
    language: Locale,
    from: Option<IpAddr>,
) -> Result<Win<EntryId>> {
    let (who, kind) = ((shopper.account, StockId::from(claimable)), Allocation::Draw);
    let ticket = match claimable {
        ClaimableId::Drop(_) => {
            claims::open_ticket::<ClaimableDrop>(&cx.claims, who, sealed, kind).await?
        }
        ClaimableId::Offer(_) => {
            claims::open_ticket::<ClaimableOffer>(&cx.claims, who, sealed, kind).await?
        }
    };
    submit(cx, claimable, Request::Enter { ticket, language, from }).await
}

/// Withdraws an account's entry, in whichever size it is, until the closing. Doing so again changes
/// nothing, and an account that has no entry gets `not_found`.
#[boxed]
pub async fn withdraw(cx: &DrawsContext, shopper: Shopper, claimable: ClaimableId) -> Result<()> {
    reads::prize(cx, claimable).await?;
    submit(cx, claimable, Request::Withdraw(shopper.account)).await.map(drop)
}

/// Queues a request, and waits for its batch.
async fn submit(
    cx: &DrawsContext,
    claimable: ClaimableId,
    request: Request,
) -> Result<Win<EntryId>> {
    let (queues, id) = (&cx.state.entries, StockId::from(claimable));
    match claimable {
        ClaimableId::Drop(_) => {
            queues.submit(cx.for_batches(), id, request, batch::run::<ClaimableDrop>).await
        }
        ClaimableId::Offer(_) => queues
            .submit(cx.for_batches(), id, request, batch::run::<ClaimableOffer>)
            .await
            .map_err(claims::with_sale_wording),
    }
}
