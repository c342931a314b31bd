//! API routes for a shop's products and their stock.

use axum::extract::{FromRequest, Request};
use dibs_domain::{
    id::{PictureId, ProductId},
    product::{self, ProductInput},
    size::SizeInput,
};
use dibs_engine::{
    goods::products::{self, Adjustment, ProductChange, ProductWithStock},
    shops::ManagerAuth,
    stock::movements::Movement,
};
use dibs_web::{Item, PicturesForm, QueryParams, RequestContext, picture_path_of};
use serde::{Serialize, de::IgnoredAny};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    answer::{self, Answer, List},
    document::Routes,
    request::{Body, Caller, IdempotencyKey, Manager, Paging, Search},
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(create_product, list_products))
        .routes(routes!(get_product, edit_product))
        .routes(routes!(set_picture))
        .routes(routes!(add_product_pictures))
        .routes(routes!(add_product_size, list_product_sizes))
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
    description: String,
    /// Its label, if it is one size of a product.
    size: Option<String>,
    /// The id of the product's first size, which all its sizes share. Null without sizes.
    group_id: Option<ProductId>,
    /// The first of `pictures`.
    picture: Option<String>,
    pictures: Vec<ProductPicture>,
    /// All that was put in, less what was written off.
    stock: u32,
    /// Neither deducted nor set aside for a sale.
    available: u32,
    /// Send it back with an edit, which is then refused if its words or price have changed since.
    version: String,
}

#[derive(Serialize, ToSchema)]
pub(super) struct ProductPicture {
    id: PictureId,
    url: String,
}

impl ProductPicture {
    pub(super) fn all_of(cx: &RequestContext, product: &product::Product) -> Vec<Self> {
        let site = &cx.site.settings.public_url;
        let picture = |id| Self { id, url: format!("{site}{}", picture_path_of(product, id)) };
        product.pictures().into_iter().map(picture).collect()
    }
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes the form")]
pub(super) struct PictureUpload {
    /// JPEG, PNG or WebP.
    #[schema(format = Binary)]
    picture: String,
}

impl Product {
    fn of(cx: &RequestContext, (it, stock): ProductWithStock) -> Self {
        let (picture, available) = (cx.site.picture_link(&it), stock.remaining());
        Self {
            version: products::version(&it),
            pictures: ProductPicture::all_of(cx, &it),
            size: it.size_label().map(str::to_owned),
            group_id: it.size.as_ref().map(|size| size.group),
            description: it.description,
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

async fn id_of(
    cx: &RequestContext,
    auth: &ManagerAuth,
    sku: &str,
) -> dibs_engine::Result<ProductId> {
    Ok(products::by_sku(&cx.engine().goods, auth, sku).await?.0.id)
}

/// Add a product
///
/// With `sizes`, each size becomes a product of its own, and the answer is the first.
#[utoipa::path(post, path = "/shops/{shop}/products", request_body = ProductInput, responses((status = 201, body = Product)))]
async fn create_product(
    cx: RequestContext,
    Manager(auth): Manager,
    IdempotencyKey(key): IdempotencyKey,
    Body(input): Body<ProductInput>,
) -> Answer<Product> {
    answer::created(Product::of(
        &cx,
        products::create(&cx.engine().goods, &auth, &input, key.as_deref()).await?,
    ))
}

/// A shop's products
#[utoipa::path(get, path = "/shops/{shop}/products", params(Search), responses((status = 200, body = List<Product>)))]
async fn list_products(
    cx: RequestContext,
    Manager(auth): Manager,
    QueryParams(search): QueryParams<Search>,
    Paging(page): Paging,
) -> Answer<List<Product>> {
    let listed =
        products::list(&cx.engine().goods, &auth, &search.q.unwrap_or_default(), page).await?;
    answer::list(listed.map(|stocked| Product::of(&cx, stocked)))
}

/// A product
#[utoipa::path(get, path = "/shops/{shop}/products/{sku}", responses((status = 200, body = Product)))]
async fn get_product(
    cx: RequestContext,
    Caller(auth): Caller,
    Item(sku): Item<String>,
) -> Answer<Product> {
    answer::ok(Product::of(&cx, products::by_sku(&cx.engine().goods, &auth, &sku).await?))
}

/// Change a product
///
/// Its name, price, description and pictures change for all its sizes.
#[utoipa::path(patch, path = "/shops/{shop}/products/{sku}", request_body = ProductChange, responses((status = 200, body = Product)))]
async fn edit_product(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(sku): Item<String>,
    Body(change): Body<ProductChange>,
) -> Answer<Product> {
    let id = id_of(&cx, &auth, &sku).await?;
    answer::ok(Product::of(&cx, products::edit(&cx.engine().goods, &auth, id, &change).await?))
}

/// Replace a product's first picture
#[utoipa::path(put, path = "/shops/{shop}/products/{sku}/picture",
    request_body(content = PictureUpload, content_type = "multipart/form-data"), responses((status = 200, body = Product)))]
async fn set_picture(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(sku): Item<String>,
    request: Request,
) -> Answer<Product> {
    let id = id_of(&cx, &auth, &sku).await?;
    answer::ok(Product::of(&cx, cx.upload_picture(&auth, id, request).await?))
}

/// Add pictures to a product
///
/// The field `picture` may be repeated. A product has up to 8, which all its sizes share.
#[utoipa::path(post, path = "/shops/{shop}/products/{sku}/pictures",
    request_body(content = PictureUpload, content_type = "multipart/form-data"), responses((status = 200, body = Product)))]
async fn add_product_pictures(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(sku): Item<String>,
    IdempotencyKey(key): IdempotencyKey,
    request: Request,
) -> Answer<Product> {
    let id = id_of(&cx, &auth, &sku).await?;
    let form = PicturesForm::<IgnoredAny>::from_request(request, &()).await?;
    let (goods, uploaded) = (&cx.engine().goods, form.pictures?);
    let product = products::add_pictures(goods, &auth, id, uploaded, key.as_deref()).await?;
    answer::ok(Product::of(&cx, product))
}

/// All sizes of a product
///
/// The SKU is that of any of them. The list is in order and has one page, and is empty for a product without sizes.
#[utoipa::path(get, path = "/shops/{shop}/products/{sku}/sizes", responses((status = 200, body = List<Product>)))]
async fn list_product_sizes(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(sku): Item<String>,
) -> Answer<List<Product>> {
    let sizes = products::sizes(&cx.engine().goods, &auth, id_of(&cx, &auth, &sku).await?).await?;
    answer::list_until(sizes.into_iter().map(|size| Product::of(&cx, size)).collect(), None)
}

/// Add a size to a product
///
/// The SKU is that of any size that it has. The new one comes last, with no stock unless it is given some.
#[utoipa::path(post, path = "/shops/{shop}/products/{sku}/sizes", request_body = SizeInput, responses((status = 201, body = Product)))]
async fn add_product_size(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(sku): Item<String>,
    IdempotencyKey(key): IdempotencyKey,
    Body(input): Body<SizeInput>,
) -> Answer<Product> {
    let id = id_of(&cx, &auth, &sku).await?;
    let size = products::add_size(&cx.engine().goods, &auth, id, &input, key.as_deref()).await?;
    answer::created(Product::of(&cx, size))
}

/// Add to a product's stock
#[utoipa::path(post, path = "/shops/{shop}/products/{sku}/restock", request_body = Adjustment, responses((status = 200, body = Product)))]
async fn restock_product(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(sku): Item<String>,
    IdempotencyKey(key): IdempotencyKey,
    Body(by): Body<Adjustment>,
) -> Answer<Product> {
    let id = id_of(&cx, &auth, &sku).await?;
    answer::ok(Product::of(
        &cx,
        products::restock(&cx.engine().goods, &auth, id, &by, key.as_deref()).await?,
    ))
}

/// Remove units that were lost, broken or miscounted
#[utoipa::path(post, path = "/shops/{shop}/products/{sku}/write-off", request_body = Adjustment, responses((status = 200, body = Product)))]
async fn write_off_product(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(sku): Item<String>,
    IdempotencyKey(key): IdempotencyKey,
    Body(by): Body<Adjustment>,
) -> Answer<Product> {
    let id = id_of(&cx, &auth, &sku).await?;
    answer::ok(Product::of(
        &cx,
        products::write_off(&cx.engine().goods, &auth, id, &by, key.as_deref()).await?,
    ))
}

/// Every movement of a product's stock, newest first
#[utoipa::path(get, path = "/shops/{shop}/products/{sku}/movements", responses((status = 200, body = List<Movement>)))]
async fn list_movements(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(sku): Item<String>,
    Paging(page): Paging,
) -> Answer<List<Movement>> {
    answer::list(
        products::history(&cx.engine().goods, &auth, id_of(&cx, &auth, &sku).await?, page).await?,
    )
}
