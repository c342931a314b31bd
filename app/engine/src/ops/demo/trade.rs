//! What the café's customers do: grab, spend, enter and order.

use dibs_domain::{
    account::Shopper,
    code::CouponCode,
    id::{AccountId, ClaimableId, OfferId, TemplateId},
    locale::Locale,
    redemption::ReturnedLine,
    reference::Reference,
    till::Amounts,
};
use dibs_infra::{Result, boxed};
use serde_json::json;

use super::{
    cafe::{Cafe, input},
    parcels,
    programme::PUBLIC_CODE,
};
use crate::{
    checkout::{self, till},
    claims::{self, Solution},
    draws,
    goods::orders::{self, OrderDetails, Press},
    ops::context::OpsContext,
};

pub(super) enum Visit {
    Grab(AccountId, TemplateId),
    Enter(AccountId, TemplateId),
    /// Spends a coupon at a branch's till.
    Spend(CouponCode),
    /// Buys in the web shop with the public code.
    BuyOnline {
        sends_one_back: bool,
    },
    Order {
        buyer: AccountId,
        offer: OfferId,
        is_collected: bool,
    },
}

/// Acts out a visit, and returns the coupon that it won, if any. A customer may be turned away, as
/// one who has reached a limit is, which is no failure.
#[boxed]
pub(super) async fn receive(
    cx: &OpsContext,
    cafe: &Cafe,
    visit: Visit,
) -> Result<Option<CouponCode>> {
    let outcome = match visit {
        Visit::Grab(account, id) => grab(cx, account, id).await.map(Some),
        Visit::Enter(account, id) => enter(cx, account, id).await.map(|()| None),
        Visit::Spend(code) => spend(cx, cafe, &code).await.map(|()| None),
        Visit::BuyOnline { sends_one_back } => {
            buy_online(cx, cafe, sends_one_back).await.map(|()| None)
        }
        Visit::Order { buyer, offer, is_collected } => {
            order(cx, cafe, (buyer, offer), is_collected).await.map(|()| None)
        }
    };
    match outcome {
        Err(refusal) if !refusal.is_transient() => Ok(None),
        outcome => outcome,
    }
}

async fn ticket(cx: &OpsContext, account: AccountId, id: ClaimableId) -> Result<String> {
    claims::ticket(&cx.claims, Shopper::full(account), id, &Solution::default()).await
}

async fn grab(cx: &OpsContext, account: AccountId, id: TemplateId) -> Result<CouponCode> {
    let ticket = ticket(cx, account, ClaimableId::Drop(id)).await?;
    Ok(claims::claim(&cx.claims, Shopper::full(account), id, &ticket).await?.prize.code)
}

async fn enter(cx: &OpsContext, account: AccountId, id: TemplateId) -> Result<()> {
    let draw = ClaimableId::Drop(id);
    let ticket = ticket(cx, account, draw).await?;
    draws::enter(&cx.draws, Shopper::full(account), draw, &ticket, Locale::English, None)
        .await
        .map(drop)
}

async fn spend(cx: &OpsContext, cafe: &Cafe, code: &CouponCode) -> Result<()> {
    let scanned = till::scan(&cx.checkout, &cafe.auth, code.as_str(), cafe.any_branch()).await?;
    let least = scanned.template.spec.value.min_spend.unwrap_or(600);
    let bill = least + 25 * rand::random_range(0..56_i64);
    let amounts =
        Amounts { bill: format!("{}.{:02}", bill / 100, bill % 100), ..Amounts::default() };
    let sale = till::Sale { scanned: &scanned, amounts: &amounts, customer: "" };
    till::redeem(&cx.checkout, &cafe.auth, &sale, code.as_str()).await.map(drop)
}

async fn buy_online(cx: &OpsContext, cafe: &Cafe, sends_one_back: bool) -> Result<()> {
    let number = rand::random_range(10_000..100_000_u32);
    let reference = format!("web-{number}");
    let cart = json!({ "codes": [PUBLIC_CODE], "holder": format!("customer:C-{number}"), "lines": [
        { "id": "beans", "sku": "BEANS", "quantity": rand::random_range(1..=2_u32), "unit_price": 1_800 },
        { "id": "filters", "sku": "FILTERS", "quantity": 1, "unit_price": 650 },
    ] });
    checkout::hold(&cx.checkout, &cafe.auth, &reference, &input(cart)?).await?;
    checkout::confirm(&cx.checkout, &cafe.auth, &reference, None, None).await?;
    if sends_one_back {
        let lines = vec![ReturnedLine { id: "filters".into(), quantity: 1 }];
        checkout::refund(&cx.checkout, &cafe.auth, (reference.as_str(), "1"), lines).await?;
    }
    Ok(())
}

/// Places an order and pays for it: at the till if it is collected, and otherwise ahead.
async fn order(
    cx: &OpsContext,
    cafe: &Cafe,
    (buyer, offer): (AccountId, OfferId),
    is_collected: bool,
) -> Result<()> {
    let ticket = ticket(cx, buyer, ClaimableId::Offer(offer)).await?;
    let win = claims::place_order(&cx.claims, Shopper::full(buyer), offer, &ticket, 1).await?;
    let placed = OrderDetails::of(&cx.goods, win.prize).await?;
    let (id, is_shipping) = (placed.order.id, placed.sale().delivery.is_shipping());
    if is_shipping {
        parcels::give_address(cx, &placed.order).await?;
    }
    if is_shipping || !is_collected {
        let payment = format!("card-{}", rand::random_range(10_000..100_000_u32));
        return orders::pay(&cx.goods, &cafe.auth, id, &payment, None).await.map(drop);
    }
    let reference = Reference::parse(&format!("till:{id}"), "once")?;
    let press = Press { reference, branch: cafe.any_branch() };
    orders::hand_over(&cx.goods, &cafe.auth, id, press, true).await
}
