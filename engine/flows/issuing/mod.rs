//! The one way that coupons come to exist: in a batch, under the stock row's lock.

mod ledger;

use dibs_domain::{
    claim,
    code::CouponCode,
    coupon::{Coupon, Status},
    holder::Holder,
    id::{CouponId, TemplateId},
    refusal::Code,
    template::Template,
};
use jiff::Timestamp;

pub use self::ledger::Ledger;
use crate::{
    Result,
    mechanisms::db::Conn,
    owners::{
        coupons::{self, NewCoupon, Source, TicketId},
        stock, templates,
    },
};

pub struct Issuing {
    pub template: Template,
    /// By MySQL's clock, after the lock was taken.
    pub now: Timestamp,
    pub ledger: Ledger,
    issued: Vec<NewCoupon>,
}

impl Issuing {
    /// Everything is read after the lock, in later statements, so it includes whatever the lock's
    /// last holder committed.
    pub async fn lock(
        tx: &mut Conn,
        id: TemplateId,
        holders: &[Holder],
        tickets: &[TicketId],
    ) -> Result<Self> {
        stock::lock(tx, id).await?;
        let ledger = Ledger::read(tx, id, holders, tickets).await?;
        let (template, now) = templates::current(tx, id).await?;
        Ok(Self { template, now, ledger, issued: Vec::new() })
    }

    /// Issues one coupon to a holder that [`Self::lock`] was told of, if the limits allow.
    pub fn issue(&mut self, id: CouponId, holder: &Holder, source: Source) -> Result<Coupon, Code> {
        let Ledger { stock, standings, per_person, .. } = &mut self.ledger;
        let standing = standings.get_mut(holder).expect("the holder's standing was read");
        let ordinal = claim::take(stock, standing, *per_person)?;
        let (valid_from, expires_at) = self.template.spec.validity.span(self.now);
        let coupon = Coupon {
            id,
            template: self.template.id,
            code: CouponCode::random(),
            holder: Some(holder.clone()),
            state: Status::Unused,
            issued_at: self.now,
            valid_from,
            expires_at,
        };
        let wallet = holder.account();
        self.issued.push(NewCoupon { coupon: coupon.clone(), ordinal, wallet, source });
        Ok(coupon)
    }

    /// Writes what was issued, and returns the ledger as it will stand after the commit.
    pub async fn write(self, tx: &mut Conn) -> Result<Ledger> {
        if !self.issued.is_empty() {
            coupons::insert(tx, &self.issued).await?;
            stock::save(tx, self.template.id, self.ledger.stock).await?;
        }
        Ok(self.ledger)
    }
}
