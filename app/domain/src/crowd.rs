//! Estimates how many people a drop or a sale will send for a sign-in code at once.

use jiff::Timestamp;

use crate::{
    draw::Allocation,
    guards::Guards,
    local_time::{self, DayBoundary},
    product::Product,
    sale::{Offer, Sale},
    sale_form::SaleForm,
    shop::Shop,
    size_lists,
    spec::{Audience, Spec},
    template_form::TemplateForm,
    text,
};

#[derive(Clone, Copy, Debug)]
pub struct Crowd {
    pub guards: Guards,
    /// The fewest people who can take all the stock. Nobody knows how many more will come.
    pub people: u32,
    /// The opening, if being ready for it matters. In a draw it does not.
    pub opens_at: Option<Timestamp>,
}

impl Crowd {
    /// Returns the crowd for `stock` coupons, or `None` if they are not for people to grab.
    pub fn of_drop(spec: &Spec, stock: u32) -> Option<Self> {
        let stocks = [(stock, spec.per_person)];
        (spec.audience == Audience::Drop)
            .then(|| Self::new(spec.guards, spec.allocation, stocks, spec.opens_at))
    }

    /// Returns a sale's crowd. A product's sizes share one limit, so their stocks are added up.
    pub fn of_sale(sale: &Sale) -> Self {
        let units = |offer: &Offer| {
            sale.sizes(offer.id).iter().map(|size| size.stock).fold(0, u32::saturating_add)
        };
        let stocks = sale.products().into_iter().map(|offer| (units(offer), offer.per_person));
        Self::new(sale.guards, sale.allocation, stocks, Some(sale.opens_at))
    }

    /// Estimates from a coupon's form that is still being typed, and skips what it cannot read.
    pub fn of_template_form(form: &TemplateForm, shop: &Shop) -> Option<Self> {
        let stocks = [(count(&form.stock), count(&form.per_person))];
        let has_opening = matches!(form.opens_when.as_str(), "" | "later");
        let opens_at = time(&form.opens_at, shop).filter(|_| has_opening);
        let allocation = form.allocation.parse().unwrap_or_default();
        (form.audience == "drop").then(|| Self::new(form.guards(), allocation, stocks, opens_at))
    }

    /// Estimates from a sale's form that is still being typed, and skips what it cannot read.
    /// `sizes` has all sizes of each row's product, if it has any. Rows past its end are skipped.
    pub fn of_sale_form(form: &SaleForm, shop: &Shop, sizes: &[Vec<Product>]) -> Self {
        let rows = form.rows().into_iter().zip(sizes);
        let stocks =
            rows.map(|([named, _, stock, each], sizes)| (units(stock, named, sizes), count(each)));
        let allocation = form.allocation.parse().unwrap_or_default();
        Self::new(form.guards(), allocation, stocks, time(&form.opens_at, shop))
    }

    /// `stocks` has each stock with its limit per person.
    fn new(
        guards: Guards,
        allocation: Allocation,
        stocks: impl IntoIterator<Item = (u32, u32)>,
        opens_at: Option<Timestamp>,
    ) -> Self {
        let is_draw = allocation == Allocation::Draw;
        let takers =
            |(stock, each): (u32, u32)| stock.div_ceil(if is_draw { 1 } else { each.max(1) });
        Self {
            guards: guards.under(allocation),
            people: stocks.into_iter().map(takers).max().unwrap_or(0),
            opens_at: opens_at.filter(|_| !is_draw),
        }
    }
}

/// Returns how many units a row of a sale's form offers, in all its product's `sizes`.
fn units(typed: &str, named: &str, sizes: &[Product]) -> u32 {
    if sizes.is_empty() {
        return count(typed);
    }
    let offered = size_lists::offered(typed, named, sizes).unwrap_or_default();
    offered.iter().map(|(_, each)| u32::try_from(*each).unwrap_or(0)).fold(0, u32::saturating_add)
}

fn count(typed: &str) -> u32 {
    text::whole_number(typed).ok().and_then(|count| u32::try_from(count).ok()).unwrap_or(0)
}

fn time(typed: &str, shop: &Shop) -> Option<Timestamp> {
    local_time::read(typed, &shop.time_zone, DayBoundary::Start).ok()
}
