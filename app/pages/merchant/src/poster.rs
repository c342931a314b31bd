//! A printable poster, with the QR code of a drop, a series, a sale or the shop's page.

use dibs_domain::{
    id::{LinkTarget, SaleId, SeriesId, TemplateId},
    sale::State,
};
use dibs_engine::{Result, coupons::templates, goods::sales, series, shops::ManagerAuth};
use dibs_islands::{CouponFace, Face};
use dibs_web::{ManagerSession, QueryParams, RequestContext, long_path, shop_path};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    PageResult, Section,
    kit::{links, parts},
    layout,
};

#[derive(Deserialize)]
pub(super) struct Subject {
    template: Option<TemplateId>,
    series: Option<SeriesId>,
    sale: Option<SaleId>,
}

struct Poster {
    face: Face,
    link: String,
    is_draw: bool,
}

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    QueryParams(subject): QueryParams<Subject>,
) -> PageResult {
    let (language, Poster { face, link, is_draw }) =
        (cx.language, Box::pin(poster(&cx, &auth, subject)).await?);
    Ok(layout::frame(&cx, &auth, Section::Offers, "poster").narrow().render(|| {
        view! {
            <h1 class="unseen">{language.say("poster")}</h1>
            <p class="notice info on-screen">{language.say("poster-hint")}</p>
            {cx.site.is_loopback().then(|| view! { <p class="notice warning on-screen">{language.say("loopback-links")}</p> })}
            <article class="coupon hero poster">
                <CouponFace face />
                <div class="stub pass">
                    {parts::qr_code(&link, language.say("share-qr"))}
                    <p class="face-name">{language.say(if is_draw { "poster-scan-draw" } else { "poster-scan" })}</p>
                    <p class="hint">{link.clone()}</p>
                    {auth.shop().is_test.then(|| view! { <p class="notice warning">{language.say("test-shop-not-for-use")}</p> })}
                </div>
            </article>
        }
        .into_any()
    }))
}

async fn poster(cx: &RequestContext, auth: &ManagerAuth, subject: Subject) -> Result<Poster> {
    let (engine, language, shop) = (cx.engine(), cx.language, auth.shop());
    let url = |path: String| format!("{}{path}", cx.site.settings.public_url);
    let template_of =
        async |id| templates::get(&engine.coupons, auth, id).await.map(|it| it.template);
    let plain = |worth, name, lines| Face {
        worth,
        name,
        lines,
        emblem: Face::emblem(shop),
        ..Face::default()
    };
    let opens = |time, is_draw| (time > engine.now()).then(|| language.opens(time, shop, is_draw));
    Ok(match subject {
        Subject { template: Some(id), .. } => {
            let (template, target) = (template_of(id).await?, LinkTarget::Drop(id));
            let (spec, is_draw) = (&template.spec, template.spec.is_draw());
            let mut face = Face::bare(language, spec, shop).with_photo(&template);
            face.lines.extend(spec.opens_at.and_then(|time| opens(time, is_draw)));
            face.lines.extend(
                spec.closes_at.filter(|_| is_draw).map(|end| language.draw_closes(end, shop)),
            );
            let link = match template.is_drop() {
                true => links::public(cx, shop, target, &spec.name).await,
                false => url(long_path(target)),
            };
            Poster { face, link, is_draw }
        }
        Subject { series: Some(id), .. } => {
            let plan = series::get(&engine.series, auth, id).await?.series.plan;
            let template = template_of(plan.template).await?;
            let mut face = Face::bare(language, &template.spec, shop).with_photo(&template);
            face.lines.push(super::series::plan::in_words(language, &plan));
            let link = links::public(cx, shop, LinkTarget::Series(id), &template.spec.name).await;
            Poster { face, link, is_draw: template.spec.is_draw() }
        }
        Subject { sale: Some(id), .. } => {
            let (sale, target) =
                (sales::get(&engine.goods, auth, id).await?.sale, LinkTarget::Sale(id));
            let (is_draw, end) = (sale.is_draw(), sale.closes_at);
            let closes =
                if is_draw { language.draw_closes(end, shop) } else { language.closes(end, shop) };
            let link = match sale.state {
                State::Draft => url(long_path(target)),
                _ => links::public(cx, shop, target, &sale.name).await,
            };
            let lines = opens(sale.opens_at, is_draw).into_iter().chain([closes]).collect();
            Poster { face: plain(sale.name, shop.name.clone(), lines), link, is_draw }
        }
        _ => Poster {
            face: plain(shop.name.clone(), language.say("poster-shop"), Vec::new()),
            link: url(shop_path(shop)),
            is_draw: false,
        },
    })
}
