//! Loads everything that a batch's carts and references name from MySQL, in a few statements.

use std::{
    borrow::Borrow,
    collections::{BTreeMap, HashMap, HashSet},
    sync::Arc,
};

use anyhow::Context;
use dibs_domain::{
    code::CouponCode,
    coupon::{Channel, Coupon},
    holder::Holder,
    id::{CouponId, ShopId, TemplateId},
    redemption::Redemption,
    reference::Reference,
    shop::Shop,
    template::Template,
};
use dibs_infra::{
    Result,
    db::{Columns, Conn},
    sql::Sql,
};
use jiff::Timestamp;

use super::{
    automatic::{self, AutomaticOffers},
    command::Lookup,
    context::CheckoutContext,
    public_codes::PublicCodes,
    store::{Budgets, MailboxUses, redemptions},
};
use crate::{
    coupons::{self, CodeMatches, issuing::IssueState, own_codes},
    identity::people::{Folding, People},
};

/// The redemptions, coupons and templates that a batch is decided on, in memory.
///
/// `P` is what is known of each public code: an [`IssueState`] for a quote, which locks nothing, or
/// an [`coupons::issuing::Issuing`] for a batch of commands.
pub struct WorkingSet<P> {
    pub shop: Arc<Shop>,
    /// MySQL's time when the set was loaded.
    pub now: Timestamp,
    /// True if the shop has any webhook, whatever its topics.
    pub has_webhooks: bool,
    pub redemptions: HashMap<Reference, Redemption>,
    pub coupons: HashMap<CouponId, Coupon>,
    pub templates: HashMap<TemplateId, Template>,
    pub automatic: AutomaticOffers,
    /// The stock and counts of the public codes and the automatic offers. A quote leaves out the
    /// automatic offers that these could refuse to nobody in its batch.
    pub issuing: BTreeMap<TemplateId, P>,
    pub mailbox_uses: MailboxUses,
    pub budgets: Budgets,
    /// The issued coupons by their codes. Uses of public codes are left out.
    by_code: HashMap<CouponCode, CouponId>,
    public_codes: PublicCodes,
    /// Those of the carts' unknown codes that the shop's own store made.
    pub own_codes: HashSet<CouponCode>,
    /// The persons behind the carts' and the coupons' holders. They are read only if some coupon is
    /// for its holder alone.
    pub people: People,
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

impl<P: Borrow<IssueState>> WorkingSet<P> {
    /// Reads everything but the stock, counts and budgets of the public codes and automatic offers.
    pub async fn load(
        cx: &CheckoutContext,
        conn: &mut Conn,
        shop: Arc<Shop>,
        lookups: &[Lookup<'_>],
    ) -> Result<Self> {
        let refs: Vec<&Reference> = lookups.iter().filter_map(|lookup| lookup.reference).collect();
        let codes: Vec<&CouponCode> =
            lookups.iter().filter_map(|lookup| lookup.cart).flat_map(|cart| &cart.codes).collect();
        let wants_offers = lookups.iter().filter_map(|it| it.cart).any(automatic::are_wanted_by);
        let selects = [
            (!refs.is_empty()).then(|| redemptions::select_by_refs(shop.id, &refs)),
            CodeMatches::select(&codes),
            Some(select_shop_state(shop.id, wants_offers)),
        ];
        let [found, matches, shop_state] = Sql::fetch_each(selects, conn).await?;
        let shop_state = shop_state.first().context("MySQL did not say the time")?;
        let found = redemptions::from_rows(conn, &found).await?;

        let ids: HashSet<CouponId> =
            found.iter().flat_map(|redemption| &redemption.uses).map(|used| used.coupon).collect();
        let typed = CodeMatches::from_rows(&matches, &codes)?;
        let (coupons, templates) = coupons::for_checkout(conn, shop.id, &typed, &ids).await?;
        let public_codes = PublicCodes::of(&templates);
        let templates: HashMap<_, _> =
            templates.into_iter().map(|template| (template.id, template)).collect();

        let mut automatic = match wants_offers {
            true => AutomaticOffers::read(cx, conn, &shop, shop_state).await?,
            false => AutomaticOffers::default(),
        };
        automatic.keep_those_for(lookups.iter().filter_map(|it| it.cart), &shop);
        let issued = coupons.iter().filter(|coupon| !coupon.is_public_use());
        let mut working_set = Self {
            now: shop_state.time("now")?,
            has_webhooks: shop_state.number::<u32>("has_webhooks")? > 0,
            automatic,
            redemptions: found
                .into_iter()
                .map(|redemption| (redemption.reference.clone(), redemption))
                .collect(),
            by_code: issued.map(|coupon| (coupon.code.clone(), coupon.id)).collect(),
            coupons: coupons.into_iter().map(|coupon| (coupon.id, coupon)).collect(),
            issuing: BTreeMap::new(),
            mailbox_uses: MailboxUses::default(),
            budgets: Budgets::default(),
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
        Ok(working_set)
    }

    /// Lists the public codes that the batch may take or free, each with the holders whose counts
    /// are needed.
    pub fn public_holders(&self, lookups: &[Lookup]) -> BTreeMap<TemplateId, Vec<Holder>> {
        let mut holders: BTreeMap<TemplateId, Vec<Holder>> = BTreeMap::new();
        for cart in lookups.iter().filter_map(|lookup| lookup.cart) {
            for id in cart.codes.iter().filter_map(|code| self.public_codes.find(code)) {
                holders.entry(id).or_default().extend(cart.holder.clone());
            }
        }
        for coupon in self.freeable_uses(lookups, Channel::PublicCode) {
            holders.entry(coupon.template).or_default().extend(coupon.holder.clone());
        }
        holders
    }

    /// Returns the uses from `source` that the batch may give back.
    pub fn freeable_uses(&self, lookups: &[Lookup], source: Channel) -> Vec<&Coupon> {
        let freeing = lookups.iter().filter(|lookup| lookup.may_free);
        let own = freeing.filter_map(|lookup| self.redemptions.get(lookup.reference?));
        let coupons = own.flat_map(|redemption| self.coupons_of(redemption));
        coupons.filter(|coupon| coupon.source == source).collect()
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

/// Selects one row with MySQL's time, and what else a batch must know of its shop as of then.
fn select_shop_state(shop: ShopId, wants_offers: bool) -> Sql {
    let select =
        Sql::new("SELECT UTC_TIMESTAMP(3) AS now, EXISTS(SELECT 1 FROM webhooks WHERE shop_id = ");
    let select = select.value(shop.0).then(") AS has_webhooks");
    if wants_offers { select.then(", ").part(&AutomaticOffers::columns(shop)) } else { select }
}
