//! API routes that give a published offer's short link and its embed.

use dibs_domain::{
    id::{LinkTarget, SaleId, SeriesId, TemplateId},
    refusal::{Code, Reason},
    sale::State,
};
use dibs_engine::{coupons::templates, goods::sales, series, shops::ManagerAuth};
use dibs_web::{Item, Language, RequestContext};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    answer::{self, Answer},
    document::Routes,
    request::Manager,
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_drop_link))
        .routes(routes!(get_series_link))
        .routes(routes!(get_sale_link))
}

#[derive(Serialize, ToSchema)]
struct ShortLink {
    url: String,
    /// One line of HTML that shows the offer on another site.
    embed_html: String,
}

/// Answers with the link of an offer that shoppers can see, and refuses any other.
async fn link(
    cx: &RequestContext,
    auth: &ManagerAuth,
    public: Option<LinkTarget>,
    name: &str,
) -> Answer<ShortLink> {
    let target = public.ok_or(Code::Conflict.because(Reason::NoPublicPage))?;
    let embed_html = cx.site.embed_html(target, Language(auth.shop().language));
    answer::ok(ShortLink { url: cx.short_link(auth.shop(), target, name).await?, embed_html })
}

/// A published drop's short link
#[utoipa::path(get, path = "/shops/{shop}/templates/{id}/link", responses((status = 200, body = ShortLink)))]
async fn get_drop_link(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<TemplateId>,
) -> Answer<ShortLink> {
    let template = templates::get(&cx.engine().coupons, &auth, id).await?.template;
    link(&cx, &auth, template.is_drop().then_some(LinkTarget::Drop(id)), &template.spec.name).await
}

/// A recurring drop's short link
#[utoipa::path(get, path = "/shops/{shop}/series/{id}/link", responses((status = 200, body = ShortLink)))]
async fn get_series_link(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<SeriesId>,
) -> Answer<ShortLink> {
    let model = series::get(&cx.engine().series, &auth, id).await?.series.plan.template;
    let name = templates::get(&cx.engine().coupons, &auth, model).await?.template.spec.name;
    link(&cx, &auth, Some(LinkTarget::Series(id)), &name).await
}

/// A published flash sale's short link
#[utoipa::path(get, path = "/shops/{shop}/flash-sales/{id}/link", responses((status = 200, body = ShortLink)))]
async fn get_sale_link(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<SaleId>,
) -> Answer<ShortLink> {
    let sale = sales::get(&cx.engine().goods, &auth, id).await?.sale;
    link(&cx, &auth, (sale.state != State::Draft).then_some(LinkTarget::Sale(id)), &sale.name).await
}
