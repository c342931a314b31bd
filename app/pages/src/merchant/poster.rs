//! A printable poster, with the QR code of a drop, a series, a sale or the shop's page.

use dibs_domain::id::{SaleId, SeriesId, TemplateId};
use dibs_engine::{
    ManagerAuth, Result,
    flows::{publishing, sales, series},
};
use dibs_islands::{CouponFace, Face};
use dibs_web::{Params, Staff, Visit, shop_path};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    Outcome,
    kit::{layout::Frame, parts},
};

#[derive(Deserialize)]
pub(super) struct Subject {
    template: Option<TemplateId>,
    series: Option<SeriesId>,
    sale: Option<SaleId>,
}

pub(super) async fn show(
    visit: Visit,
    Staff(auth): Staff,
    Params(subject): Params<Subject>,
) -> Outcome {
    let (language, (face, path)) =
        (visit.language, Box::pin(contents(&visit, &auth, subject)).await?);
    let link = format!("{}{path}", visit.site.settings.public_url);
    Ok(Frame::new(&visit, language.say("poster")).await?.render(|| {
        view! {
            <h1 class="unseen">{language.say("poster")}</h1>
            <p class="notice info on-screen">{language.say("poster-hint")}</p>
            {visit.site.is_loopback().then(|| view! { <p class="notice warning on-screen">{language.say("loopback-links")}</p> })}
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

async fn contents(visit: &Visit, auth: &ManagerAuth, subject: Subject) -> Result<(Face, String)> {
    let (engine, language, shop) = (visit.engine(), visit.language, auth.shop());
    let face_of = async |id| {
        let spec = publishing::get(engine, auth, id).await?.template.spec;
        Ok::<_, dibs_engine::Error>((Face::bare(language, &spec, shop), spec))
    };
    let plain = |worth, name, lines| Face {
        worth,
        name,
        shop: String::new(),
        lines,
        emblem: Face::emblem(shop),
    };
    let opens = |time| language.fill("opens-at", &[("time", language.time(time, shop).into())]);
    Ok(match subject {
        Subject { template: Some(id), .. } => {
            let (mut face, spec) = face_of(id).await?;
            face.lines.extend(spec.opens_at.filter(|time| *time > engine.now()).map(opens));
            (face, format!("/drops/{id}"))
        }
        Subject { series: Some(id), .. } => {
            let plan = series::get(engine, auth, id).await?.series.plan;
            let mut face = face_of(plan.template).await?.0;
            face.lines.push(super::series::in_words(language, &plan));
            (face, format!("/drops/series/{id}"))
        }
        Subject { sale: Some(id), .. } => {
            let sale = sales::get(engine, auth, id).await?.sale;
            (
                plain(sale.name, shop.name.clone(), vec![opens(sale.opens_at)]),
                format!("/flash-sales/{id}"),
            )
        }
        _ => (plain(shop.name.clone(), language.say("poster-shop"), Vec::new()), shop_path(shop)),
    })
}
