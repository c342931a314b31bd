//! The one way that coupons come to exist: in a batch, under the stock row's lock.

mod ledger;

use std::collections::HashMap;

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

pub use self::ledger::{Ledger, Origin};
use crate::{
    Result,
    mechanisms::db::Conn,
    owners::{
        addresses,
        coupons::{self, NewCoupon, Source},
        stock, templates,
    },
};

pub struct Issuing {
    pub template: Template,
    /// By MySQL's clock, after the lock was taken.
    pub now: Timestamp,
    pub ledger: Ledger,
    /// The accounts that have verified the batch's email addresses.
    accounts: HashMap<String, Holder>,
    issued: Vec<NewCoupon>,
}

impl Issuing {
    /// Everything is read after the lock, in later statements, so it includes whatever the lock's
    /// last holder committed.
    pub async fn lock(
        tx: &mut Conn,
        id: TemplateId,
        holders: &[Holder],
        origin: Origin<'_>,
    ) -> Result<Self> {
        stock::lock(tx, id).await?;
        let emails: Vec<&str> = holders.iter().filter_map(Holder::email).collect();
        let mut accounts = HashMap::new();
        if !emails.is_empty() {
            let owners = addresses::owners(tx, &emails).await?.into_iter();
            accounts.extend(owners.map(|(email, account)| (email, Holder::Account(account))));
        }
        let everyone: Vec<Holder> = holders.iter().chain(accounts.values()).cloned().collect();
        let ledger = Ledger::read(tx, id, &everyone, origin).await?;
        let (template, now) = templates::current(tx, id).await?;
        Ok(Self { template, now, ledger, accounts, issued: Vec::new() })
    }

    /// Whom the limit counts for: the account behind a verified address, or else the holder.
    pub fn person<'a>(&'a self, holder: &'a Holder) -> &'a Holder {
        holder.email().and_then(|email| self.accounts.get(email)).unwrap_or(holder)
    }

    /// Issues one coupon to a holder that [`Self::lock`] was told of, if the limits allow.
    pub fn issue(&mut self, id: CouponId, holder: &Holder, source: Source) -> Result<Coupon, Code> {
        let person = self.person(holder).clone();
        let Ledger { stock, standings, per_person, .. } = &mut self.ledger;
        let standing = standings.get_mut(&person).expect("the holder's standing was read");
        claim::allows(*stock, *standing, *per_person)?;
        stock.issued += 1;
        standing.held += 1;
        standing.is_on_this_list = true;
        let own = standings.get_mut(holder).expect("the holder's standing was read");
        own.last_ordinal += 1;
        let ordinal = own.last_ordinal;
        let (valid_from, expires_at) = self.template.spec.validity.span(self.now);
        let coupon = Coupon {
            id,
            template: self.template.id,
            code: CouponCode::random(),
            holder: Some(holder.clone()),
            wallet: person.account(),
            state: Status::Unused,
            issued_at: self.now,
            valid_from,
            expires_at,
        };
        self.issued.push(NewCoupon { coupon: coupon.clone(), ordinal, source });
        Ok(coupon)
    }

    /// Writes what was issued, and returns the ledger as it will stand after the commit.
    pub async fn write(self, tx: &mut Conn) -> Result<Ledger> {
        if !self.issued.is_empty() {
            coupons::insert(tx, &self.issued).await?;
            stock::save(tx, self.template.id, self.ledger.stock).await?;
        }
        if self.issued.iter().any(|new| matches!(new.coupon.holder, Some(Holder::Email(_)))) {
            stock::mark_addressed(tx, self.template.id).await?;
        }
        Ok(self.ledger)
    }
}
