//! API routes for a shop's products and their stock.

use axum::extract::Request;
use dibs_domain::{id::ProductId, product::ProductInput};
use dibs_engine::{
    ManagerAuth,
    flows::products::{self, Adjustment, Movement, ProductChange, Stocked},
};
use dibs_web::{Item, Params, Visit};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    Routes,
    answer::{self, Answer, List},
    request::{Body, Caller, IdempotencyKey, Manager, Paging, Search},
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(create_product, list_products))
        .routes(routes!(get_product, edit_product))
        .routes(routes!(set_picture))
        .routes(routes!(restock_product))
        .routes(routes!(write_off_product))
        .routes(routes!(list_movements))
}

#[derive(Serialize, ToSchema)]
struct Product {
    id: ProductId,
    sku: String,
    name: String,
    price: i64,
    picture: Option<String>,
    /// All that was put in, less what was written off.
    stock: u32,
    /// Neither deducted nor set aside for a sale.
    available: u32,
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes the form")]
struct PictureUpload {
    /// JPEG, PNG or WebP.
    #[schema(format = Binary)]
    picture: String,
}

impl Product {
    fn of(visit: &Visit, (it, stock): Stocked) -> Self {
        let (picture, available) = (visit.site.picture_link(&it), stock.remaining());
        Self {
            id: it.id,
            sku: it.sku,
            name: it.name,
            price: it.price,
            picture,
            stock: stock.total,
            available,
        }
    }
}

async fn id_of(visit: &Visit, auth: &ManagerAuth, sku: &str) -> dibs_engine::Result<ProductId> {
    Ok(products::by_sku(visit.engine(), auth, sku).await?.0.id)
}

/// Add a product
#[utoipa::path(post, path = "/shops/{shop}/products", request_body = ProductInput, responses((status = 201, body = Product)))]
async fn create_product(
    visit: Visit,
    Manager(auth): Manager,
    IdempotencyKey(key): IdempotencyKey,
    Body(input): Body<ProductInput>,
) -> Answer<Product> {
    answer::created(Product::of(
        &visit,
        products::create(visit.engine(), &auth, &input, key.as_deref()).await?,
    ))
}

/// A shop's products
#[utoipa::path(get, path = "/shops/{shop}/products", params(Search), responses((status = 200, body = List<Product>)))]
async fn list_products(
    visit: Visit,
    Manager(auth): Manager,
    Params(search): Params<Search>,
    Paging(page): Paging,
) -> Answer<List<Product>> {
    let listed = products::list(visit.engine(), &auth, &search.q.unwrap_or_default(), page).await?;
    answer::list(listed.map(|stocked| Product::of(&visit, stocked)))
}

/// A product
#[utoipa::path(get, path = "/shops/{shop}/products/{sku}", responses((status = 200, body = Product)))]
async fn get_product(
    visit: Visit,
    Caller(auth): Caller,
    Item(sku): Item<String>,
) -> Answer<Product> {
    answer::ok(Product::of(&visit, products::by_sku(visit.engine(), &auth, &sku).await?))
}

/// Change a product's name or price
#[utoipa::path(patch, path = "/shops/{shop}/products/{sku}", request_body = ProductChange, responses((status = 200, body = Product)))]
async fn edit_product(
    visit: Visit,
    Manager(auth): Manager,
    Item(sku): Item<String>,
    Body(change): Body<ProductChange>,
) -> Answer<Product> {
    let id = id_of(&visit, &auth, &sku).await?;
    answer::ok(Product::of(&visit, products::edit(visit.engine(), &auth, id, &change).await?))
}

/// Replace a product's picture
#[utoipa::path(put, path = "/shops/{shop}/products/{sku}/picture",
    request_body(content = PictureUpload, content_type = "multipart/form-data"), responses((status = 200, body = Product)))]
async fn set_picture(
    visit: Visit,
    Manager(auth): Manager,
    Item(sku): Item<String>,
    request: Request,
) -> Answer<Product> {
    let id = id_of(&visit, &auth, &sku).await?;
    answer::ok(Product::of(&visit, visit.upload_picture(&auth, id, request).await?))
}

/// Add to a product's stock
#[utoipa::path(post, path = "/shops/{shop}/products/{sku}/restock", request_body = Adjustment, responses((status = 200, body = Product)))]
async fn restock_product(
    visit: Visit,
    Manager(auth): Manager,
    Item(sku): Item<String>,
    IdempotencyKey(key): IdempotencyKey,
    Body(by): Body<Adjustment>,
) -> Answer<Product> {
    let id = id_of(&visit, &auth, &sku).await?;
    answer::ok(Product::of(
        &visit,
        products::restock(visit.engine(), &auth, id, &by, key.as_deref()).await?,
    ))
}

/// Remove units that were lost, broken or miscounted
#[utoipa::path(post, path = "/shops/{shop}/products/{sku}/write-off", request_body = Adjustment, responses((status = 200, body = Product)))]
async fn write_off_product(
    visit: Visit,
    Manager(auth): Manager,
    Item(sku): Item<String>,
    IdempotencyKey(key): IdempotencyKey,
    Body(by): Body<Adjustment>,
) -> Answer<Product> {
    let id = id_of(&visit, &auth, &sku).await?;
    answer::ok(Product::of(
        &visit,
        products::write_off(visit.engine(), &auth, id, &by, key.as_deref()).await?,
    ))
}

/// Every movement of a product's stock, newest first
#[utoipa::path(get, path = "/shops/{shop}/products/{sku}/movements", responses((status = 200, body = List<Movement>)))]
async fn list_movements(
    visit: Visit,
    Manager(auth): Manager,
    Item(sku): Item<String>,
    Paging(page): Paging,
) -> Answer<List<Movement>> {
    answer::list(
        products::history(visit.engine(), &auth, id_of(&visit, &auth, &sku).await?, page).await?,
    )
}
