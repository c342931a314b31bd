//! A flash sale as a caller states it, and its validation.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{MAX_OFFERS, MAX_PER_PERSON_IN_ALL, Offer, Sale, State};
use crate::{
    draw::Allocation,
    guards::Guards,
    id::{MemberListId, OfferId, SaleId},
    local_time::{self, DayBoundary},
    money, name,
    product::Product,
    redemption::MAX_HOLD_SECONDS,
    refusal::{At, Reason, Refusal},
    shipping::{Delivery, Method},
    shop::Shop,
    spec::{MAX_NAME_CHARS, MAX_PER_PERSON, MAX_SKU_CHARS, MAX_STOCK},
    text,
    who::Who,
};

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SaleInput {
    pub name: String,
    pub opens_at: String,
    pub closes_at: String,
    pub pay_within_seconds: i64,
    /// Units across all its offers, 1 to 100.
    pub per_person: Option<i64>,
    /// Where buyers pay; it gets `?token=`. Without it, they pay at the till.
    pub checkout_url: Option<String>,
    /// How the goods reach their buyers. The default is `pickup`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delivery: Option<Method>,
    /// With `shipping`, it is added to each order once. The default is 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shipping_fee: Option<i64>,
    /// With `shipping`, the codes of the countries served. The default is the shop's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ships_to: Option<Vec<String>>,
    /// Who may take part. The default is `account`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub who: Option<Who>,
    /// The list that a shopper must be on. It goes with `who: members`, and with nothing else.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub member_list_id: Option<MemberListId>,
    /// Asks for a verified email address besides. A draw does, unless `who` is `phone` or `members`.
    pub verified_only: Option<bool>,
    /// Each ticket takes a solved challenge.
    pub proof_of_work: Option<bool>,
    pub allocation: Option<Allocation>,
    pub offers: Vec<OfferInput>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct OfferInput {
    pub sku: String,
    pub price: i64,
    pub stock: i64,
    /// It counts over all sizes of a product, whose offers must all have the same.
    pub per_person: i64,
}

impl Sale {
    /// Validates `input` and makes a draft sale. `ids` are for its offers, and `product` looks up
    /// the shop's product by SKU.
    pub fn new(
        (id, ids): (SaleId, &[u64]),
        shop: &Shop,
        input: &SaleInput,
        product: impl Fn(&str) -> Option<Product>,
    ) -> Result<Self, Refusal> {
        let name = name::parse(&input.name, MAX_NAME_CHARS).at("name")?;
        let opens_at = local_time::read(&input.opens_at, &shop.time_zone, DayBoundary::Start)
            .at("opens_at")?;
        let closes_at = local_time::read(&input.closes_at, &shop.time_zone, DayBoundary::End)
            .at("closes_at")?;
        if closes_at <= opens_at {
            return Err(Reason::BeforeOpening.at("closes_at"));
        }
        let per_person = input.per_person.map(|n| text::within(n, 1..=MAX_PER_PERSON_IN_ALL));
        let checkout_url =
            input.checkout_url.as_deref().and_then(text::filled).map(text::web_address);
        let allocation = input.allocation.unwrap_or_default();
        let (mut seen, mut limits) = (HashSet::new(), HashMap::new());
        let offer = |(index, (sent, id)): (usize, (&OfferInput, &u64))| {
            let field = |name: &str| format!("offers[{index}].{name}");
            let sku = text::line(&sent.sku, MAX_SKU_CHARS).at(&field("sku"))?;
            let product = product(&sku).ok_or(Reason::UnknownSku).at(&field("sku"))?;
            if !seen.insert(product.id) {
                return Err(Reason::ListedTwice.at(&field("sku")));
            }
            let price = money::price(sent.price).at(&field("price"))?;
            let stock = text::within(sent.stock, 1..=MAX_STOCK).at(&field("stock"))?;
            let per_person =
                text::within(sent.per_person, 1..=MAX_PER_PERSON).at(&field("per_person"))?;
            if *limits.entry(product.group()).or_insert(per_person) != per_person {
                return Err(Reason::SameLimitForSizes.at(&field("per_person")));
            }
            money::price(price * i64::from(per_person)).at(&field("price"))?;
            Ok(Offer { id: OfferId(*id), product, price, stock, per_person })
        };
        Ok(Self {
            id,
            shop: shop.id,
            state: State::Draft,
            name,
            opens_at,
            closes_at,
            pay_within_seconds: text::within(input.pay_within_seconds, 1..=MAX_HOLD_SECONDS)
                .at("pay_within_seconds")?,
            per_person: per_person.transpose().at("per_person")?,
            checkout_url: checkout_url.transpose().at("checkout_url")?.map(String::from),
            delivery: Delivery::new(
                input.delivery,
                input.shipping_fee,
                input.ships_to.as_deref(),
                &shop.country,
            )?,
            allocation,
            guards: input.guards().check(allocation)?,
            updated_at: None,
            offers: input
                .offers()?
                .iter()
                .zip(ids)
                .enumerate()
                .map(offer)
                .collect::<Result<_, _>>()?,
        })
    }

    /// Returns the input that [`Self::new`] turns back into this sale.
    pub fn input(&self) -> SaleInput {
        let offer = |offer: &Offer| OfferInput {
            sku: offer.product.sku.clone(),
            price: offer.price,
            stock: offer.stock.into(),
            per_person: offer.per_person.into(),
        };
        SaleInput {
            name: self.name.clone(),
            opens_at: self.opens_at.to_string(),
            closes_at: self.closes_at.to_string(),
            pay_within_seconds: self.pay_within_seconds.into(),
            per_person: self.per_person.map(i64::from),
            checkout_url: self.checkout_url.clone(),
            delivery: self.delivery.is_shipping().then_some(Method::Shipping),
            shipping_fee: self.delivery.is_shipping().then(|| self.delivery.fee()),
            ships_to: self.delivery.is_shipping().then(|| self.delivery.countries().to_vec()),
            who: Some(self.guards.who),
            member_list_id: self.guards.member_list,
            verified_only: Some(self.guards.verified_only),
            proof_of_work: Some(self.guards.proof_of_work),
            allocation: Some(self.allocation),
            offers: self.offers.iter().map(offer).collect(),
        }
    }
}

impl SaleInput {
    /// Returns its guards, which are not checked yet.
    pub fn guards(&self) -> Guards {
        Guards::new(self.who, self.member_list_id, self.verified_only, self.proof_of_work)
    }

    pub fn with_guards(self, guards: Guards) -> Self {
        Self {
            who: Some(guards.who),
            member_list_id: guards.member_list,
            verified_only: Some(guards.verified_only),
            proof_of_work: Some(guards.proof_of_work),
            ..self
        }
    }

    pub fn offers(&self) -> Result<&[OfferInput], Refusal> {
        text::at_least_one(&self.offers)
            .and_then(|offers| text::at_most(offers, MAX_OFFERS))
            .at("offers")
    }
}
