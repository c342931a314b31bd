//! Loads everything that a batch's carts and references name from MySQL, in a few statements.

use std::{
    borrow::Borrow,
    collections::{BTreeMap, HashMap, HashSet},
    sync::Arc,
};

use dibs_domain::{
    code::CouponCode,
    coupon::Coupon,
    holder::Holder,
    id::{CouponId, TemplateId},
    redemption::Redemption,
    reference::Reference,
    shop::Shop,
    template::Template,
};
use dibs_infra::{
    Result,
    db::{self, Conn, Tx},
};
use jiff::Timestamp;

use super::{
    command::Lookup,
    context::CheckoutContext,
    public_codes::PublicCodes,
    store::{self, MailboxUses},
};
use crate::{
    coupons::{
        self, CheckoutLock,
        issuing::{ExtraLookup, IssueState, Issuing},
        own_codes, templates,
    },
    identity::people::{Folding, People},
};

/// The redemptions, coupons and templates that a batch is decided on, in memory.
///
/// `P` is what is known of each public code: an [`IssueState`] for a quote, which locks nothing, or
/// an [`Issuing`] for a batch of commands.
pub struct WorkingSet<P> {
    pub shop: Arc<Shop>,
    /// MySQL's time when the set was loaded.
    pub now: Timestamp,
    pub redemptions: HashMap<Reference, Redemption>,
    pub coupons: HashMap<CouponId, Coupon>,
    pub templates: HashMap<TemplateId, Template>,
    /// The stock and counts of the public codes.
    pub issuing: BTreeMap<TemplateId, P>,
    pub mailbox_uses: MailboxUses,
    /// The issued coupons by their codes. Uses of public codes are left out.
    by_code: HashMap<CouponCode, CouponId>,
    public_codes: PublicCodes,
    /// Those of the carts' unknown codes that the shop's own store made.
    pub own_codes: HashSet<CouponCode>,
    /// The persons behind the carts' and the coupons' holders. They are read only if some coupon is
    /// for its holder alone.
    people: People,
}

/// What a code turned out to be: an issued coupon's own code, or a template's public code.
#[derive(Clone, Copy)]
pub enum Found<'a> {
    Coupon(&'a Coupon, &'a Template),
    Public(&'a IssueState),
}

impl<'a> Found<'a> {
    pub fn template(self) -> &'a Template {
        match self {
            Self::Coupon(_, template) => template,
            Self::Public(issuing) => &issuing.template,
        }
    }
}

impl WorkingSet<IssueState> {
    /// Reads the working set from one snapshot, taking no lock.
    pub async fn read(
        cx: &CheckoutContext,
        shop: Arc<Shop>,
        lookups: &[Lookup<'_>],
    ) -> Result<Self> {
        let mut snapshot = cx.infra.db.snapshot().await?;
        let mut set = Self::load(&mut snapshot, shop, lookups).await?;
        for (id, holders) in set.public_holders(lookups) {
            set.issuing.insert(
                id,
                IssueState::read(&mut snapshot, id, &holders, ExtraLookup::Nothing).await?,
            );
        }
        snapshot.commit().await.map(|()| set)
    }
}

impl WorkingSet<Issuing> {
    /// Reads the working set under the shop's checkout lock, and locks the stock of its public
    /// codes.
    pub async fn lock(
        tx: &mut Tx,
        shop: Arc<Shop>,
        lookups: &[Lookup<'_>],
    ) -> Result<(CheckoutLock, Self)> {
        let lock = coupons::lock_checkout(tx, shop.id);
        let mut set = Self::load(tx, shop, lookups).await?;
        for (id, holders) in set.public_holders(lookups) {
            set.issuing.insert(id, Issuing::lock(tx, id, &holders, ExtraLookup::Nothing).await?);
        }
        Ok((lock, set))
    }
}

impl<P: Borrow<IssueState>> WorkingSet<P> {
    /// Reads everything but the stock and counts of the public codes.
    async fn load(conn: &mut Conn, shop: Arc<Shop>, lookups: &[Lookup<'_>]) -> Result<Self> {
        let refs: Vec<&Reference> = lookups.iter().filter_map(|lookup| lookup.reference).collect();
        let found = store::by_refs(conn, shop.id, &refs).await?;
        let codes: Vec<&CouponCode> =
            lookups.iter().filter_map(|lookup| lookup.cart).flat_map(|cart| &cart.codes).collect();
        let ids: Vec<CouponId> =
            found.iter().flat_map(|redemption| &redemption.uses).map(|used| used.coupon).collect();
        let mut coupons = coupons::by_codes_or_ids(conn, &codes, &ids).await?;
        let ids: Vec<TemplateId> = coupons.iter().map(|coupon| coupon.template).collect();
        let templates = templates::for_checkout(conn, shop.id, &ids, &codes).await?;
        let public_codes = PublicCodes::of(&templates);
        let templates: HashMap<_, _> =
            templates.into_iter().map(|template| (template.id, template)).collect();
        coupons.retain(|coupon| templates.contains_key(&coupon.template));

        let issued = coupons.iter().filter(|coupon| !coupon.is_public_use());
        let mut working_set = Self {
            now: db::now(conn).await?,
            redemptions: found
                .into_iter()
                .map(|redemption| (redemption.reference.clone(), redemption))
                .collect(),
            by_code: issued.map(|coupon| (coupon.code.clone(), coupon.id)).collect(),
            coupons: coupons.into_iter().map(|coupon| (coupon.id, coupon)).collect(),
            issuing: BTreeMap::new(),
            mailbox_uses: MailboxUses::default(),
            people: People::default(),
            own_codes: HashSet::new(),
            public_codes,
            templates,
            shop,
        };

        let mut unknown = codes;
        unknown.retain(|code| {
            !working_set.by_code.contains_key(*code)
                && working_set.public_codes.find(code).is_none()
        });
        working_set.own_codes = own_codes::known_among(conn, working_set.shop.id, &unknown).await?;
        if working_set.templates.values().any(|template| template.spec.value.rules.holder_only) {
            let offered = lookups.iter().filter_map(|lookup| lookup.cart?.holder.as_ref());
            let holders = working_set.coupons.values().filter_map(|coupon| coupon.holder.as_ref());
            let all: Vec<Holder> = offered.chain(holders).cloned().collect();
            working_set.people =
                People::read(conn, working_set.shop.id, &all, Folding::Exact).await?;
        }
        let holders = working_set.public_holders(lookups);
        working_set.mailbox_uses = MailboxUses::read(conn, &holders).await?;
        Ok(working_set)
    }

    /// Lists the public codes that the batch may take or free, each with the holders whose counts
    /// are needed.
    fn public_holders(&self, lookups: &[Lookup]) -> BTreeMap<TemplateId, Vec<Holder>> {
        let mut holders: BTreeMap<TemplateId, Vec<Holder>> = BTreeMap::new();
        for cart in lookups.iter().filter_map(|lookup| lookup.cart) {
            for id in cart.codes.iter().filter_map(|code| self.public_codes.find(code)) {
                holders.entry(id).or_default().extend(cart.holder.clone());
            }
        }
        let freeing = lookups.iter().filter(|lookup| lookup.may_free);
        let own = freeing.filter_map(|lookup| self.redemptions.get(lookup.reference?));
        for coupon in own
            .flat_map(|redemption| self.coupons_of(redemption))
            .filter(|coupon| coupon.is_public_use())
        {
            holders.entry(coupon.template).or_default().extend(coupon.holder.clone());
        }
        holders
    }

    /// Finds a code among the issued coupons, or else among the public codes.
    pub fn find(&self, code: &CouponCode) -> Option<Found<'_>> {
        match self.by_code.get(code).and_then(|id| self.coupons.get(id)) {
            Some(coupon) => Some(Found::Coupon(coupon, self.templates.get(&coupon.template)?)),
            None => self
                .issuing
                .get(&self.public_codes.find(code)?)
                .map(|public| Found::Public(public.borrow())),
        }
    }

    /// Returns the coupons that still belong to a redemption. After its hold has expired, another
    /// order may have taken some.
    pub fn coupons_of<'a>(
        &'a self,
        redemption: &'a Redemption,
    ) -> impl Iterator<Item = &'a Coupon> {
        let named = redemption.uses.iter().filter_map(|used| self.coupons.get(&used.coupon));
        named.filter(|coupon| coupon.redemption == Some(redemption.id))
    }

    /// Says whether a coupon is `customer`'s own, under whichever of their names it is held.
    pub fn belongs_to(&self, coupon: &Coupon, customer: &Holder) -> bool {
        let person = self.people.person(customer);
        coupon.holder.as_ref().is_some_and(|holder| {
            self.people.person(holder) == person
                || self.people.former_owner(holder, coupon.wallet).as_ref() == Some(person)
        })
    }
}
