//! The one way that coupons come to exist: in a batch, under the stock row's lock.

mod ledger;

use std::collections::HashMap;

use dibs_domain::{
    claim::{self, Standing, Stock},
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
    flows::webhooks::{Topic, announce},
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
    stock_before: Stock,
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
        stock::lock_first(tx, id);
        Self::read(tx, id, holders, origin).await
    }

    /// Unless the caller has taken the lock, the result is only for asking what would be allowed.
    pub async fn read(
        tx: &mut Conn,
        id: TemplateId,
        holders: &[Holder],
        origin: Origin<'_>,
    ) -> Result<Self> {
        let emails: Vec<&str> = holders.iter().filter_map(Holder::email).collect();
        let mut accounts = HashMap::new();
        if !emails.is_empty() {
            let owners = addresses::owners(tx, &emails).await?.into_iter();
            accounts.extend(owners.map(|(email, account)| (email, Holder::Account(account))));
        }
        let everyone: Vec<Holder> = holders.iter().chain(accounts.values()).cloned().collect();
        let ledger = Ledger::read(tx, id, &everyone, origin).await?;
        let (template, now) = templates::current(tx, id).await?;
        Ok(Self { template, now, stock_before: ledger.stock, ledger, accounts, issued: Vec::new() })
    }

    /// Whom the limit counts for: the account behind a verified address, or else the holder.
    pub fn person<'a>(&'a self, holder: &'a Holder) -> &'a Holder {
        holder.email().and_then(|email| self.accounts.get(email)).unwrap_or(holder)
    }

    /// Issues one coupon, to nobody or to a holder that [`Self::lock`] was told of, if the limits
    /// allow.
    pub fn issue(
        &mut self,
        id: CouponId,
        holder: Option<&Holder>,
        source: Source,
    ) -> Result<Coupon, Code> {
        let person = holder.map(|holder| self.person(holder).clone());
        let standing = person.as_ref().map(|person| *self.standing(person)).unwrap_or_default();
        claim::allows(self.ledger.stock, standing, self.ledger.per_person)?;
        self.ledger.stock.issued += 1;
        let mut ordinal = 0;
        if let Some((holder, person)) = holder.zip(person.as_ref()) {
            *self.standing(person) =
                Standing { held: standing.held + 1, is_on_this_list: true, ..standing };
            self.standing(holder).last_ordinal += 1;
            ordinal = self.standing(holder).last_ordinal;
        }
        let is_public_use = matches!(source, Source::PublicCode);
        let (valid_from, expires_at) = self.template.spec.validity.span(self.now);
        let coupon = Coupon {
            id,
            template: self.template.id,
            code: CouponCode::random(),
            holder: holder.cloned(),
            wallet: person.and_then(|person| person.account()).filter(|_| !is_public_use),
            state: Status::Unused,
            redemption: None,
            held_until: None,
            is_public_use,
            issued_at: self.now,
            valid_from,
            expires_at,
        };
        self.issued.push(NewCoupon { coupon: coupon.clone(), ordinal, source });
        Ok(coupon)
    }

    /// Gives back the stock and the allowance of a coupon that the caller is revoking.
    pub fn take_back(&mut self, coupon: &Coupon) {
        self.ledger.stock.issued -= 1;
        if let Some(person) = coupon.holder.as_ref().map(|holder| self.person(holder).clone()) {
            self.standing(&person).held -= 1;
        }
    }

    fn standing(&mut self, holder: &Holder) -> &mut Standing {
        self.ledger.standings.get_mut(holder).expect("the holder's standing was read")
    }

    pub async fn write(self, tx: &mut Conn) -> Result<()> {
        let issued: Vec<&Coupon> = self.issued.iter().map(|new| &new.coupon).collect();
        let (shop, shown) =
            (self.template.shop, issued.first().filter(|it| !it.is_public_use).zip(issued.last()));
        // Asked first, so that all the writes can go out with the commit.
        let is_heard =
            shown.is_some() && announce::is_wanted(tx, shop, Topic::CouponIssued).await?;
        if !issued.is_empty() || self.ledger.stock != self.stock_before {
            let is_addressed =
                issued.iter().any(|new| matches!(new.holder, Some(Holder::Email(_))));
            stock::save_issue(tx, self.template.id, self.ledger.stock, issued.len(), is_addressed);
        }
        if !issued.is_empty() {
            coupons::insert(tx, &self.issued);
        }
        if let Some((first, last)) = shown {
            coupons::lots::insert(tx, first, last, first.expires_at);
        }
        if is_heard {
            announce::coupons(tx, shop, Topic::CouponIssued, &issued, self.now).await?;
        }
        Ok(())
    }
}
