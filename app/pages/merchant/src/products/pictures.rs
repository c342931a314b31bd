//! A product's pictures on its page, with the forms that add, remove and reorder them.

use dibs_domain::{
    id::{PictureId, ProductId},
    product::{MAX_PICTURES, Product},
};
use dibs_engine::{
    Result,
    goods::products::{self, ProductChange, ProductWithStock},
    shops::ManagerAuth,
};
use dibs_web::{RequestContext, picture_path_of};
use leptos::prelude::*;

use super::forms::Posted;
use crate::{
    kit::{
        form::{Form, hidden},
        parts,
    },
    paths,
};

/// Removes the posted picture, or puts it first. Removing one that has gone changes nothing.
pub(super) async fn arrange(
    cx: &RequestContext,
    auth: &ManagerAuth,
    id: ProductId,
    posted: &Posted,
) -> Result<ProductWithStock> {
    let mut kept = products::get(&cx.engine().goods, auth, id).await?.0.pictures();
    kept.retain(|picture| Some(*picture) != posted.picture_id);
    if let Some(first) = posted.picture_id.filter(|_| posted.command == "picture-first") {
        kept.insert(0, first);
    }
    let change = ProductChange { picture_ids: Some(kept), ..ProductChange::default() };
    products::edit(&cx.engine().goods, auth, id, &change).await
}

pub(super) fn card(form: Form, product: &Product, posted: &Posted) -> AnyView {
    let (language, path) = (form.language, paths::product(product.shop, product.id));
    let pictures = product.pictures();
    let item = |(index, picture): (usize, &PictureId)| {
        let id = picture.to_string();
        let place = [("number", (index + 1).into()), ("count", pictures.len().into())];
        let show_first = (index > 0).then(|| {
            let (path, fields) = (path.clone(), hidden(&[("picture_id", &id)]));
            view! {
                <form method="post" action=path>
                    {fields}
                    <button class="button small" name="command" value="picture-first">{language.say("picture-first")}</button>
                </form>
            }
        });
        let remove = [("command", "picture-remove"), ("picture_id", id.as_str())];
        let remove = parts::confirmed(language, "picture-remove", path.clone(), &remove);
        let (source, label) =
            (picture_path_of(product, *picture), language.fill("picture-number", &place));
        view! { <li><img class="picture" src=source alt=label />{show_first}{remove}</li> }
            .into_any()
    };
    let items = Vec::from_iter(pictures.iter().enumerate().map(item));
    let list = (!items.is_empty()).then(|| view! { <ul class="own-pictures">{items}</ul> });
    let upload = (pictures.len() < MAX_PICTURES).then(|| {
        view! {
            <form class="stack" method="post" action=format!("{path}/picture") enctype="multipart/form-data">
                {form.once(posted.once.as_deref())}
                {form.field("picture", "field-picture", "").pictures(true)}
                <div><button class="button">{language.say("upload-picture")}</button></div>
            </form>
        }
    });
    view! { <div class="card stack">{list}{upload}</div> }.into_any()
}
