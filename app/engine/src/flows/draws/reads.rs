//! What anyone may know of a draw, and what an entrant may know of their own entry.

use std::sync::Arc;

use anyhow::Context;
use dibs_domain::{
    coupon::{self, Coupon},
    draw::{self, Hash, Outcome, RankedEntry},
    id::{AccountId, ClaimableId, CouponId, EntryId, OrderId},
    order::{self, Order},
    refusal::{Code, Reason},
    shop::Shop,
};
use jiff::Timestamp;
use serde::Serialize;
use strum::IntoStaticStr;

use crate::{
    Engine, Page, Paged, Result,
    flows::{drops, sales},
    mechanisms::memo::showing,
    owners::{
        coupons,
        draws::{self, State, entries, ranks},
        orders,
    },
};

/// What a draw is for.
pub struct Prize {
    pub claimable: ClaimableId,
    pub name: String,
    pub shop: Arc<Shop>,
    pub closes_at: Timestamp,
    /// No more will pass down the line.
    pub is_over: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, IntoStaticStr, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = DrawState)]
pub enum Progress {
    Open,
    Drawing,
    Drawn,
    Cancelled,
}

#[derive(Clone, Copy, Debug)]
pub struct Summary {
    pub progress: Progress,
    pub commitment: Hash,
    pub entries: u32,
    /// With the number of winners, once it is drawn.
    pub result: Option<(Outcome, u32)>,
}

#[derive(Clone, Debug)]
pub struct Mine {
    pub id: EntryId,
    /// Once it is drawn.
    pub rank: Option<u32>,
    pub standing: Standing,
}

#[derive(Clone, Debug)]
pub enum Standing {
    Entered,
    /// The first in line has place 1.
    Waiting {
        place: u32,
    },
    Coupon(Coupon),
    Order(Order),
    /// It won, but the order was not paid in time or was cancelled, or the coupon was revoked.
    Lapsed,
    /// Its turn came when the account had all that the sale allows.
    AtLimit,
    Cancelled,
}

/// `not_found` unless it is a published draw.
pub async fn prize(engine: &Engine, claimable: ClaimableId) -> Result<Prize> {
    let (name, shop, closing, is_over) = match claimable {
        ClaimableId::Drop(id) => {
            let drops::DropView { template, shop, .. } = drops::get(engine, id).await?;
            let closing = template.spec.closes_at.filter(|_| template.spec.is_draw());
            (template.spec.name.clone(), shop, closing, !template.can_be_sent(engine.now()))
        }
        ClaimableId::Offer(id) => {
            let sales::SaleView { sale, shop, .. } = sales::of_offer(engine, id).await?;
            let name = sale.offer(id).ok_or(Code::NotFound)?.product.name.clone();
            let is_over = sale.state != dibs_domain::sale::State::Published;
            (name, shop, sale.is_draw().then_some(sale.closes_at), is_over)
        }
    };
    let closes_at = closing.ok_or(Code::NotFound.because(Reason::NotDraw))?;
    Ok(Prize { claimable, name, shop, closes_at, is_over })
}

/// Up to a second old.
pub async fn summary(engine: &Engine, claimable: ClaimableId) -> Result<Summary> {
    let load = async {
        prize(engine, claimable).await?;
        let draw = draws::get(&mut *engine.db.conn().await?, claimable).await?;
        let progress = match draw.state {
            State::Open => Progress::Open,
            State::Frozen | State::Ranked => Progress::Drawing,
            State::Drawn => Progress::Drawn,
            State::Cancelled => Progress::Cancelled,
        };
        let outcome = draw.outcome().filter(|_| progress == Progress::Drawn);
        let (commitment, result) =
            (draw::commitment(&draw.seed), outcome.map(|it| (it, draw.winners)));
        Ok(Summary { progress, commitment, entries: draw.entries, result })
    };
    showing(engine.draws.shown.get(claimable.into(), load)).await
}

/// It pages by rank.
pub async fn ranking(
    engine: &Engine,
    claimable: ClaimableId,
    page: Page,
) -> Result<Paged<RankedEntry>> {
    prize(engine, claimable).await?;
    let mut conn = engine.db.conn().await?;
    let draw = draws::get(&mut conn, claimable).await?;
    if draw.state != State::Drawn {
        return Err(Code::Conflict.because(Reason::NotDrawnYet).into());
    }
    let after = page.after.unwrap_or(0).min(draw.entries.into()) as u32;
    let ids = ranks::following(&mut conn, draw.id, after, page.rows()).await?;
    let line = |(id, rank)| RankedEntry { id, rank, won: rank <= draw.winners };
    Ok(page.cut(ids.into_iter().zip(after + 1..).map(line).collect(), |it| it.rank.into()))
}

pub async fn mine(
    engine: &Engine,
    account: AccountId,
    claimable: ClaimableId,
) -> Result<Option<Mine>> {
    prize(engine, claimable).await?;
    let found =
        entries::of_accounts(&mut *engine.db.conn().await?, claimable.into(), &[account]).await?;
    match found.first() {
        Some(entry) => of_entry(engine, claimable, entry.id).await.map(Some),
        None => Ok(None),
    }
}

pub(super) async fn of_entry(engine: &Engine, claimable: ClaimableId, id: EntryId) -> Result<Mine> {
    let (mut conn, now) = (engine.db.conn().await?, engine.now());
    // The draw first: an entry that has no award after this was still in line then.
    let draw = draws::get(&mut conn, claimable).await?;
    let rank = match draw.outcome().filter(|_| draw.state == State::Drawn) {
        Some(outcome) => Some(ranks::of_entry(&mut conn, draw.id, &outcome, id).await?),
        None => None,
    };
    let standing = match (entries::award(&mut conn, draw.id, id).await?, claimable, rank) {
        (None, ..) if draw.state == State::Cancelled => Standing::Cancelled,
        (None, _, None) => Standing::Entered,
        (None, _, Some(rank)) => Standing::Waiting { place: rank - draw.served },
        (Some(None), ..) => Standing::AtLimit,
        (Some(Some(prize)), ClaimableId::Drop(_), _) => {
            let coupon = coupons::by_ids(&mut conn, &[CouponId(prize)]).await?.pop();
            let coupon = coupon.context("a winner's coupon has vanished")?;
            if coupon.state == coupon::Status::Revoked {
                Standing::Lapsed
            } else {
                Standing::Coupon(coupon)
            }
        }
        (Some(Some(prize)), ClaimableId::Offer(_), _) => {
            let order = orders::by_ids(&mut conn, &[OrderId(prize)]).await?.pop();
            let order = order.context("a winner's order has vanished")?;
            match order.status(now) {
                order::Status::Unpaid | order::Status::Paid => Standing::Order(order),
                _ => Standing::Lapsed,
            }
        }
    };
    Ok(Mine { id, rank, standing })
}
