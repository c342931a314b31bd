//! Checks of whether a coupon or a public code can be spent at a given moment.

use jiff::Timestamp;

use crate::{
    coupon::{Coupon, Status},
    id::RedemptionId,
    local_time, own_code,
    refusal::{Code, Reason, Refusal},
    shop::Shop,
    template::Template,
};

impl Coupon {
    /// Checks that the coupon can be spent at `now`. A hold by the redemption `own` is ignored, so
    /// that an order never blocks itself.
    pub fn allow_spending(
        &self,
        own: Option<RedemptionId>,
        now: Timestamp,
        shop: &Shop,
    ) -> Result<(), Refusal> {
        match self.status(now) {
            _ if self.own_code.is_some() => Err(own_code::spent_elsewhere()),
            Status::Used => Err(Code::CouponUsed.into()),
            Status::Revoked => Err(Code::CouponRevoked.into()),
            Status::Held if self.redemption != own => Err(Code::CouponHeld.into()),
            _ => within(Some(self.valid_from), Some(self.expires_at), now, shop),
        }
    }
}

impl Template {
    pub fn allow_public_use(&self, now: Timestamp, shop: &Shop) -> Result<(), Refusal> {
        within(self.spec.validity.from, self.spec.validity.until, now, shop)?;
        self.phase(now).require_open().map_err(|code| {
            code.because(match code {
                Code::NotOpen => Reason::CodeNotOpen,
                Code::Paused => Reason::CodePaused,
                _ => Reason::CodeClosed,
            })
        })
    }
}

fn within(
    from: Option<Timestamp>,
    until: Option<Timestamp>,
    now: Timestamp,
    shop: &Shop,
) -> Result<(), Refusal> {
    if until.is_some_and(|until| now >= until) {
        return Err(Code::CouponExpired.into());
    }
    let Some(from) = from.filter(|from| now < *from) else { return Ok(()) };
    let time = local_time::typed(from, &shop.time_zone).replace('T', " ");
    Err(Code::NotValidNow.because(Reason::NotYetValid { time }))
}
