//! Redemptions: the coupons applied to one order, and that order's refunds.

use std::collections::{BTreeSet, HashMap};

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use strum::{EnumIter, EnumString, IntoStaticStr};
use utoipa::ToSchema;

use crate::{
    cart::{Cart, MAX_LINES, MAX_QUANTITY},
    code::CouponCode,
    holder::Holder,
    id::{AccountId, BranchId, CouponId, RedemptionId, TemplateId},
    pricing::Price,
    reference::Reference,
    refusal::{At, Code, Reason, Refusal},
    text,
};

pub const DEFAULT_HOLD_SECONDS: u32 = 900;
pub const MAX_HOLD_SECONDS: u32 = 604_800;
/// A cashier may undo a redemption for this long.
pub const UNDO_WINDOW: SignedDuration = SignedDuration::from_mins(10);

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, EnumIter, EnumString, IntoStaticStr, ToSchema,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = RedemptionStatus)]
pub enum Status {
    Held,
    Confirmed,
    Released,
    Expired,
    /// Taken back at the till.
    Undone,
}

#[derive(Clone, Debug)]
pub struct Redemption {
    pub id: RedemptionId,
    pub reference: Reference,
    /// The stored status. [`Self::status`] also takes the time into account.
    pub state: Status,
    pub holder: Option<Holder>,
    pub branch: Option<BranchId>,
    /// The account that placed the hold, or `None` if an API key did.
    pub account: Option<AccountId>,
    pub is_at_till: bool,
    pub price: Price,
    /// There is one use for each of `price.codes` and then for each of `price.automatic`, in order.
    pub uses: Vec<Use>,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    pub held_until: Option<Timestamp>,
    pub confirmed_at: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Use {
    pub coupon: CouponId,
    pub template: TemplateId,
    pub is_restored: bool,
}

/// One use's part in its order's figures.
pub struct Share {
    pub used: Use,
    pub discount: i64,
    /// The part of `discount` that was on units that have been returned.
    pub returned_discount: i64,
    pub sales: i64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ReturnedLine {
    /// Of a line in the cart.
    pub id: String,
    pub quantity: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Refund {
    #[serde(rename = "ref")]
    pub reference: Reference,
    pub amount: i64,
    pub lines: Vec<RefundedLine>,
    /// The codes that can be used again.
    pub restored_codes: Vec<CouponCode>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct RefundedLine {
    pub id: String,
    pub quantity: i64,
    pub amount: i64,
}

impl Refund {
    pub fn matches_request(&self, lines: &[ReturnedLine]) -> bool {
        let mut first: Vec<_> = self.lines.iter().map(|line| (&line.id, line.quantity)).collect();
        let mut again: Vec<_> = lines.iter().map(|line| (&line.id, line.quantity)).collect();
        first.sort();
        again.sort();
        first == again
    }
}

impl Redemption {
    pub fn status(&self, now: Timestamp) -> Status {
        match self.held_until {
            Some(until) if now >= until => Status::Expired,
            _ => self.state,
        }
    }

    /// Returns the redemption for display, with its state brought up to `now`.
    pub fn at(self, now: Timestamp) -> Self {
        let state = self.status(now);
        Self { state, held_until: self.held_until.filter(|_| state == Status::Held), ..self }
    }

    /// True if the redemption was made for this cart, which tells a retry from a reused reference.
    pub fn matches_request(&self, cart: &Cart) -> bool {
        let keys = BTreeSet::from_iter(self.price.codes.iter().map(|one| one.code.key()));
        keys == cart.codes.iter().map(CouponCode::key).collect()
            && self.price.lines.iter().map(|priced| &priced.line).eq(&cart.lines)
            && (&self.holder, self.branch) == (&cart.holder, cart.branch)
    }

    /// Pairs each use with what it took off.
    pub fn discounts(&self) -> impl Iterator<Item = (Use, i64)> {
        let of_codes = self.price.codes.iter().map(|priced| priced.discount);
        let of_offers = self.price.automatic.iter().map(|priced| priced.discount);
        self.uses.iter().copied().zip(of_codes.chain(of_offers))
    }

    pub fn can_be_undone(&self, now: Timestamp) -> bool {
        self.is_at_till
            && self.state == Status::Confirmed
            && self.confirmed_at.is_some_and(|time| now < time + UNDO_WINDOW)
    }

    /// Returns each use's share, or none for an order that is not confirmed, or was returned in
    /// full. What was paid and not refunded is shared evenly, and the discount on returned units in
    /// proportion to what each coupon took off.
    pub fn sales_shares(&self) -> Vec<Share> {
        if self.state != Status::Confirmed || self.kept().is_empty() {
            return Vec::new();
        }
        let (price, count) = (&self.price, self.uses.len() as i64);
        let (paid, whole) = (price.total() - price.refunded(), price.discount().max(1));
        let units = price.lines.iter().map(|it| it.line.unit_price * i64::from(it.returned));
        let returned = units.sum::<i64>() - price.refunded();
        // Rounding the running total makes the parts add up exactly.
        let part = |discount: i64| {
            (i128::from(returned) * i128::from(discount) / i128::from(whole)) as i64
        };
        let (mut shares, mut so_far) = (Vec::new(), 0);
        for (place, (used, discount)) in (0_i64..).zip(self.discounts()) {
            shares.push(Share {
                used,
                discount,
                returned_discount: part(so_far + discount) - part(so_far),
                sales: (paid + place) / count,
            });
            so_far += discount;
        }
        shares
    }

    /// Lists the units that have not been returned.
    pub fn kept(&self) -> Vec<ReturnedLine> {
        let lines = self.price.lines.iter().map(|priced| ReturnedLine {
            id: priced.line.id.as_str().to_owned(),
            quantity: (priced.line.quantity - priced.returned).into(),
        });
        lines.filter(|line| line.quantity > 0).collect()
    }
}

impl Price {
    /// Refunds the returned lines from their stored shares of the discount. A refusal changes
    /// nothing.
    pub fn take_back(&mut self, lines: &[ReturnedLine]) -> Result<Vec<RefundedLine>, Refusal> {
        text::at_most(lines, MAX_LINES).at("lines")?;
        let mut places: HashMap<&str, Option<usize>> = self
            .lines
            .iter()
            .enumerate()
            .map(|(at, one)| (one.line.id.as_str(), Some(at)))
            .collect();
        let mut found = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            let field = |name: &str| format!("lines[{index}].{name}");
            let place = places.get_mut(&*line.id).ok_or(Reason::UnknownLine).at(&field("id"))?;
            let place = place.take().ok_or(Reason::ListedTwice).at(&field("id"))?;
            let quantity = text::within(line.quantity, 1..=MAX_QUANTITY).at(&field("quantity"))?;
            let left = self.lines[place].line.quantity - self.lines[place].returned;
            if quantity > left {
                let reason = Reason::OnlySoManyOut { count: left.into() };
                return Err(Code::ExceedsOriginal.because(reason).at(&field("quantity")));
            }
            found.push((place, quantity));
        }
        let refund = |((place, quantity), line): ((usize, u32), &ReturnedLine)| {
            let before = self.lines[place].refunded();
            self.lines[place].returned += quantity;
            let amount = self.lines[place].refunded() - before;
            RefundedLine { id: line.id.clone(), quantity: line.quantity, amount }
        };
        Ok(found.into_iter().zip(lines).map(refund).collect())
    }
}
