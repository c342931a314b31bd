//! A printable poster, with the QR code of a drop, a series, a sale or the shop's page.

use dibs_domain::id::{SaleId, SeriesId, TemplateId};
use dibs_engine::{Result, coupons::templates, goods::sales, series, shops::ManagerAuth};
use dibs_islands::{CouponFace, Face};
use dibs_web::{ManagerSession, QueryParams, RequestContext, shop_path};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    PageResult,
    kit::{layout::Frame, parts},
};

#[derive(Deserialize)]
pub(super) struct Subject {
    template: Option<TemplateId>,
    series: Option<SeriesId>,
    sale: Option<SaleId>,
}

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    QueryParams(subject): QueryParams<Subject>,
) -> PageResult {
    let (language, (face, path)) = (cx.language, Box::pin(contents(&cx, &auth, subject)).await?);
    let link = format!("{}{path}", cx.site.settings.public_url);
    Ok(Frame::new(&cx, language.say("poster")).await?.render(|| {
        view! {
            <h1 class="unseen">{language.say("poster")}</h1>
            <p class="notice info on-screen">{language.say("poster-hint")}</p>
            {cx.site.is_loopback().then(|| view! { <p class="notice warning on-screen">{language.say("loopback-links")}</p> })}
            <article class="coupon hero poster">
                <CouponFace face />
                <div class="stub pass">
                    {parts::qr_code(&link, language.say("share-qr"))}
                    <p class="face-name">{language.say("poster-scan")}</p>
                    <p class="hint">{link.clone()}</p>
                </div>
            </article>
        }
        .into_any()
    }))
}

async fn contents(
    cx: &RequestContext,
    auth: &ManagerAuth,
    subject: Subject,
) -> Result<(Face, String)> {
    let (engine, language, shop) = (cx.engine(), cx.language, auth.shop());
    let face_of = async |id| {
        let spec = templates::get(&engine.coupons, auth, id).await?.template.spec;
        Ok::<_, dibs_engine::Error>((Face::bare(language, &spec, shop), spec))
    };
    let plain = |worth, name, lines| Face {
        worth,
        name,
        shop: String::new(),
        lines,
        emblem: Face::emblem(shop),
        ..Face::default()
    };
    let opens = |time| language.fill("opens-at", &[("time", language.time(time, shop).into())]);
    Ok(match subject {
        Subject { template: Some(id), .. } => {
            let (mut face, spec) = face_of(id).await?;
            face.lines.extend(spec.opens_at.filter(|time| *time > engine.now()).map(opens));
            (face, format!("/drops/{id}"))
        }
        Subject { series: Some(id), .. } => {
            let plan = series::get(&engine.series, auth, id).await?.series.plan;
            let mut face = face_of(plan.template).await?.0;
            face.lines.push(super::series::plan::in_words(language, &plan));
            (face, format!("/drops/series/{id}"))
        }
        Subject { sale: Some(id), .. } => {
            let sale = sales::get(&engine.goods, auth, id).await?.sale;
            (
                plain(sale.name, shop.name.clone(), vec![opens(sale.opens_at)]),
                format!("/flash-sales/{id}"),
            )
        }
        _ => (plain(shop.name.clone(), language.say("poster-shop"), Vec::new()), shop_path(shop)),
    })
}
