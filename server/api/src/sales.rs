//! API routes for flash sales, for their shop and for the public.

use dibs_domain::{
    claim::Stock,
    draw::Allocation,
    id::{OfferId, ProductId, SaleId},
    list_filter::StatusFilterInput,
    sale::{self, SaleInput, State},
    shipping::Method,
    template::Phase,
};
use dibs_engine::{
    goods::sales::{self, OfferRestock, SaleView},
    last_change,
};
use dibs_web::{Item, PathParams, QueryParams, RequestContext};
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    answer::{self, Answer, List, Public},
    document::Routes,
    drops::Seller,
    guards::{self, Guards},
    products::ProductPicture,
    request::{self, Body, IdempotencyKey, Manager, Nothing, Paging, Patch},
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_public_sales))
        .routes(routes!(get_public_sale))
        .routes(routes!(create_sale, list_sales))
        .routes(routes!(get_sale, edit_sale))
        .routes(routes!(publish_sale))
        .routes(routes!(restock_sale))
        .routes(routes!(cancel_sale))
}

#[derive(Serialize, ToSchema)]
struct FlashSale {
    id: SaleId,
    name: String,
    state: State,
    phase: Phase,
    opens_at: Timestamp,
    closes_at: Timestamp,
    pay_within_seconds: u32,
    per_person: Option<u32>,
    checkout_url: Option<String>,
    delivery: Method,
    shipping_fee: i64,
    /// The codes of the countries served. It is empty for `pickup`.
    ships_to: Vec<String>,
    allocation: Allocation,
    #[serde(flatten)]
    guards: Guards,
    offers: Vec<Offer>,
    shop: Seller,
    /// When it was last edited, restocked, drawn or moved to another state. Orders leave it.
    updated_at: Timestamp,
    /// Send it back with an edit, which is then refused if the sale has changed since.
    version: String,
}

#[derive(Serialize, ToSchema)]
struct Offer {
    id: OfferId,
    product_id: ProductId,
    sku: String,
    name: String,
    description: String,
    /// Its label, if the offer is for one size of a product.
    size: Option<String>,
    /// What the offers of one product's sizes share. Null without sizes.
    group_id: Option<ProductId>,
    picture: Option<String>,
    pictures: Vec<ProductPicture>,
    price: i64,
    /// The product's own price when the sale was published.
    list_price: i64,
    stock: u32,
    /// In unpaid and paid orders, and in refunded ones that were shipped.
    sold: u32,
    remaining: u32,
    per_person: u32,
}

impl FlashSale {
    fn of(cx: &RequestContext, view: &SaleView) -> Self {
        let offer = |(it, stock): (&sale::Offer, Stock)| Offer {
            id: it.id,
            product_id: it.product.id,
            sku: it.product.sku.clone(),
            name: it.product.name.clone(),
            description: it.product.description.clone(),
            size: it.product.size_label().map(str::to_owned),
            group_id: it.product.size.as_ref().map(|size| size.group),
            picture: cx.site.picture_link(&it.product),
            pictures: ProductPicture::all_of(cx, &it.product),
            price: it.price,
            list_price: it.product.price,
            stock: stock.total,
            sold: stock.issued,
            remaining: view.remaining(stock),
            per_person: it.per_person,
        };
        let sale = &view.sale;
        Self {
            id: sale.id,
            name: sale.name.clone(),
            state: sale.state,
            phase: sale.phase(cx.engine().now()),
            opens_at: sale.opens_at,
            closes_at: sale.closes_at,
            pay_within_seconds: sale.pay_within_seconds,
            per_person: sale.per_person,
            checkout_url: sale.checkout_url.clone(),
            delivery: sale.delivery.method(),
            shipping_fee: sale.delivery.fee(),
            ships_to: sale.delivery.countries().to_vec(),
            allocation: sale.allocation,
            guards: Guards::of(sale.guards),
            offers: view.offers().map(offer).collect(),
            shop: Seller::of(&view.shop),
            updated_at: last_change(sale.id.0, sale.updated_at),
            version: view.version(),
        }
    }
}

/// Running and upcoming sales, with their offers
#[utoipa::path(get, path = "/flash-sales", responses((status = 200, body = List<FlashSale>)))]
async fn list_public_sales(cx: RequestContext, Paging(page): Paging) -> Public<List<FlashSale>> {
    let listed = sales::listed(&cx.engine().goods, None, page).await?;
    answer::public(answer::list(listed.map(|view| FlashSale::of(&cx, &view))))
}

/// A sale that has been published
#[utoipa::path(get, path = "/flash-sales/{id}", responses((status = 200, body = FlashSale)))]
async fn get_public_sale(
    cx: RequestContext,
    PathParams(id): PathParams<SaleId>,
) -> Public<FlashSale> {
    answer::public(answer::ok(FlashSale::of(&cx, &sales::public(&cx.engine().goods, id).await?)))
}

/// Make a draft
#[utoipa::path(post, path = "/shops/{shop}/flash-sales", request_body = SaleInput, responses((status = 201, body = FlashSale)))]
async fn create_sale(
    cx: RequestContext,
    Manager(auth): Manager,
    IdempotencyKey(key): IdempotencyKey,
    Body(input): Body<SaleInput>,
) -> Answer<FlashSale> {
    answer::created(FlashSale::of(
        &cx,
        &sales::create(&cx.engine().goods, &auth, &input, false, key.as_deref()).await?,
    ))
}

/// A shop's sales
#[utoipa::path(get, path = "/shops/{shop}/flash-sales", params(StatusFilterInput), responses((status = 200, body = List<FlashSale>)))]
async fn list_sales(
    cx: RequestContext,
    Manager(auth): Manager,
    QueryParams(filter): QueryParams<StatusFilterInput>,
    Paging(page): Paging,
) -> Answer<List<FlashSale>> {
    let listed = sales::list(&cx.engine().goods, &auth, &filter, page).await?;
    answer::list(listed.map(|view| FlashSale::of(&cx, &view)))
}

/// One of a shop's sales
#[utoipa::path(get, path = "/shops/{shop}/flash-sales/{id}", responses((status = 200, body = FlashSale)))]
async fn get_sale(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<SaleId>,
) -> Answer<FlashSale> {
    answer::ok(FlashSale::of(&cx, &sales::get(&cx.engine().goods, &auth, id).await?))
}

/// Edit a draft
///
/// Each field that is sent replaces the one stored. Its offers get new ids.
#[utoipa::path(patch, path = "/shops/{shop}/flash-sales/{id}", request_body = Object, responses((status = 200, body = FlashSale)))]
async fn edit_sale(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<SaleId>,
    Body(patch): Body<Patch>,
) -> Answer<FlashSale> {
    let rewrite = |mut old: SaleInput| {
        if patch.fields.get("delivery").is_some_and(|it| it.as_str() != Some("shipping")) {
            (old.shipping_fee, old.ships_to) = (None, None);
        }
        let fields = guards::complete_patch(&patch.fields, old.who, old.allocation);
        Ok(request::patched(&old, &fields)?)
    };
    answer::ok(FlashSale::of(
        &cx,
        &sales::edit(
            &cx.engine().goods,
            &auth,
            id,
            patch.version.as_deref(),
            &rewrite,
            sales::Naming::Sku,
            false,
        )
        .await?,
    ))
}

/// Publish a draft, setting its offers' stock aside: all or none
#[utoipa::path(post, path = "/shops/{shop}/flash-sales/{id}/publish", responses((status = 200, body = FlashSale)))]
async fn publish_sale(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<SaleId>,
    IdempotencyKey(key): IdempotencyKey,
    _: Body<Nothing>,
) -> Answer<FlashSale> {
    answer::ok(FlashSale::of(
        &cx,
        &sales::publish(&cx.engine().goods, &auth, id, key.as_deref()).await?,
    ))
}

/// Add units to one of a published sale's offers
///
/// They are set aside from the product's stock. It is refused once the sale has closed.
#[utoipa::path(post, path = "/shops/{shop}/flash-sales/{id}/restock", request_body = OfferRestock, responses((status = 200, body = FlashSale)))]
async fn restock_sale(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<SaleId>,
    IdempotencyKey(key): IdempotencyKey,
    Body(input): Body<OfferRestock>,
) -> Answer<FlashSale> {
    let view = sales::restock(&cx.engine().goods, &auth, id, &input, key.as_deref()).await?;
    answer::ok(FlashSale::of(&cx, &view))
}

/// Stop a sale and give back what is unsold; its orders stand
#[utoipa::path(post, path = "/shops/{shop}/flash-sales/{id}/cancel", responses((status = 200, body = FlashSale)))]
async fn cancel_sale(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<SaleId>,
    IdempotencyKey(key): IdempotencyKey,
    _: Body<Nothing>,
) -> Answer<FlashSale> {
    answer::ok(FlashSale::of(
        &cx,
        &sales::cancel(&cx.engine().goods, &auth, id, key.as_deref()).await?,
    ))
}
