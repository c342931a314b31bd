//! The entry points for a shopper: a challenge, a ticket, and a claim or an order.

use dibs_domain::{
    account::Shopper,
    coupon::Coupon,
    draw::Allocation,
    id::{AccountId, ClaimableId, OfferId, StockId, TemplateId},
    order::Order,
    refusal::{At, Code, Reason},
    spec::MAX_PER_PERSON,
    text,
};
use dibs_infra::{Result, boxed};

use super::{
    batch,
    challenge::{Challenge, Solution},
    claim::{Claim, Win},
    claimable::{Claimable, Prize},
    context::{ClaimsContext, Queues},
    drops::ClaimableDrop,
    eligibility,
    offers::{self, ClaimableOffer},
    ticket::Ticket,
};
use crate::shops;

/// Returns a proof-of-work challenge, whose solution earns one ticket.
#[boxed]
pub async fn challenge(cx: &ClaimsContext, shopper: Shopper, id: ClaimableId) -> Result<Challenge> {
    let account = shopper.account;
    match id {
        ClaimableId::Drop(_) => challenge_for::<ClaimableDrop>(cx, account, id.into()).await,
        ClaimableId::Offer(_) => challenge_for::<ClaimableOffer>(cx, account, id.into()).await,
    }
}

/// Returns an encrypted ticket, which can win once. `solution` is needed only if the drop or sale
/// requires proof of work.
#[boxed]
pub async fn ticket(
    cx: &ClaimsContext,
    shopper: Shopper,
    id: ClaimableId,
    solution: &Solution,
) -> Result<String> {
    match id {
        ClaimableId::Drop(_) => ticket_for::<ClaimableDrop>(cx, shopper, id.into(), solution).await,
        ClaimableId::Offer(_) => ticket_for::<ClaimableOffer>(cx, shopper, id.into(), solution)
            .await
            .map_err(offers::with_sale_wording),
    }
}

/// Claims one coupon from a drop, with the encrypted ticket that [`ticket`] returned. A ticket wins
/// at most once: sending it again returns the same coupon.
#[boxed]
pub async fn claim(
    cx: &ClaimsContext,
    shopper: Shopper,
    id: TemplateId,
    sealed: &str,
) -> Result<Win<Coupon>> {
    submit::<ClaimableDrop>(cx, &cx.state.drops, (shopper.account, id.into()), sealed, 1).await
}

/// Makes a challenge. A shopper may fetch and solve it before the opening, so the ten minutes for
/// which its ticket is valid start no earlier than the opening.
async fn challenge_for<S: Claimable>(
    cx: &ClaimsContext,
    account: AccountId,
    id: StockId,
) -> Result<Challenge> {
    let opens_at = S::find(cx, id).await?.opens_at().unwrap_or_default();
    Ok(Challenge::new(&cx.state.challenges, id, Ticket::new(account, cx.infra.now().max(opens_at))))
}

/// Makes a ticket, and stores nothing. A ticket is given only inside the window, but is given even
/// when the stock is gone.
async fn ticket_for<S: Claimable>(
    cx: &ClaimsContext,
    shopper: Shopper,
    id: StockId,
    solution: &Solution,
) -> Result<String> {
    let (claimable, now) = (S::find(cx, id).await?, cx.infra.now());
    shops::active(&cx.shops, claimable.shop()).await?;
    // This comes before the window check, so that a shopper learns of it in time to verify.
    eligibility::check(cx, shopper, claimable.shop(), claimable.guards()).await?;
    claimable.phase(now).require_open()?;
    let ticket = match claimable.guards().proof_of_work {
        true => solution.ticket(&cx.state.challenges, (shopper.account, id), now)?,
        false => Ticket::new(shopper.account, now),
    };
    Ok(ticket.seal(&cx.state.tickets, id, claimable.ticket_secret()))
}

/// Queues a claim for its claimable's next batch, and waits for the answer. A win is returned only
/// after its commit. An expired ticket or a closed window is not refused here, because the shopper
/// may be a winner who is asking again.
async fn submit<S: Claimable>(
    cx: &ClaimsContext,
    queues: &Queues<Prize<S>>,
    (account, id): (AccountId, StockId),
    sealed: &str,
    quantity: u32,
) -> Result<Win<Prize<S>>> {
    let ticket = open_ticket::<S>(cx, (account, id), sealed, Allocation::FirstCome).await?;
    queues.submit(cx.for_batches(), id, Claim { ticket, quantity }, batch::run::<S>).await
}

/// Decrypts a ticket, and checks that it is for this account and this claimable. `allocation` says
/// whether the caller wants to claim or to enter a draw, and a claimable of the other kind is
/// refused. The cache is enough for that check, because publishing fixes the allocation.
pub async fn open_ticket<S: Claimable>(
    cx: &ClaimsContext,
    (account, id): (AccountId, StockId),
    sealed: &str,
    allocation: Allocation,
) -> Result<Ticket> {
    let claimable = S::find(cx, id).await?;
    match claimable.allocation() {
        actual if actual == allocation => {}
        Allocation::Draw => return Err(Code::Conflict.because(Reason::IsDraw).into()),
        Allocation::FirstCome => return Err(Code::Conflict.because(Reason::NotDraw).into()),
    }
    let ticket = Ticket::open(&cx.state.tickets, sealed, id, claimable.ticket_secret());
    ticket.ok_or(Code::BadTicket)?.sent_by(&cx.infra, account).await
}

/// Orders `quantity` units of an offer. A ticket places at most one order: sending it again returns
/// that order, whatever the quantity.
#[boxed]
pub async fn place_order(
    cx: &ClaimsContext,
    shopper: Shopper,
    offer: OfferId,
    ticket: &str,
    quantity: i64,
) -> Result<Win<Order>> {
    let quantity = text::within(quantity, 1..=MAX_PER_PERSON).at("quantity")?;
    let win = submit::<ClaimableOffer>(
        cx,
        &cx.state.offers,
        (shopper.account, offer.into()),
        ticket,
        quantity,
    );
    win.await.map_err(offers::with_sale_wording)
}
