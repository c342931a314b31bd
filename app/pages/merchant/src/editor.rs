//! The page that creates and edits a template, beside a live preview.

use dibs_domain::{
    id::{ShopId, TemplateId},
    spec::TemplateInput,
    template::{State, Step},
    template_form::TemplateForm,
};
use dibs_engine::{
    coupons::templates::{self, TemplateWithStock},
    shops::ManagerAuth,
};
use dibs_islands::{LivePreview, Preview};
use dibs_web::{FormBody, PathParams, Problem, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use super::editor_fields::Editor;
use crate::{
    PageResult, Section,
    kit::{
        form::{Form, hidden},
        layout::Frame,
        links,
    },
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Posted {
    #[serde(flatten)]
    typed: TemplateForm,
    once: Option<String>,
    version: Option<String>,
    /// This is present if the form was opened on a draft, and so let the stock be typed.
    as_draft: Option<String>,
    /// This is present if the button that also publishes was pressed.
    publish: Option<String>,
}

pub(super) async fn show_new(
    cx: RequestContext,
    PathParams(shop): PathParams<ShopId>,
) -> PageResult {
    let posted = Posted { typed: TemplateForm::blank(), ..Posted::default() };
    page(&cx, &cx.authorize_manager(shop).await?, None, &posted, None).await
}

pub(super) async fn create(
    cx: RequestContext,
    PathParams(shop): PathParams<ShopId>,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    let auth = cx.authorize_manager(shop).await?;
    let created = async {
        let input = posted.typed.input(auth.shop())?;
        if posted.publish.is_some() {
            // A draft that cannot be published is not made, or each try would leave another.
            let (spec, stock) = input.check(auth.shop())?;
            spec.check_publishable(stock, cx.engine().now())?;
        }
        let stocked =
            templates::create(&cx.engine().coupons, &auth, &input, posted.once.as_deref()).await?;
        finish(&cx, &auth, stocked.template.id, &posted).await
    };
    match created.await {
        Ok(path) => links::go(&path),
        Err(error) => page(&cx, &auth, None, &posted, Some(&cx.problem(&error))).await,
    }
}

pub(super) async fn show_edit(
    cx: RequestContext,
    PathParams((shop, id)): PathParams<(ShopId, TemplateId)>,
) -> PageResult {
    let auth = cx.authorize_manager(shop).await?;
    let stocked = templates::get(&cx.engine().coupons, &auth, id).await?;
    let typed = TemplateForm::of(&stocked.template.spec, stocked.stock.total, auth.shop());
    page(&cx, &auth, Some(&stocked), &Posted { typed, ..Posted::default() }, None).await
}

pub(super) async fn save(
    cx: RequestContext,
    PathParams((shop, id)): PathParams<(ShopId, TemplateId)>,
    FormBody(mut posted): FormBody<Posted>,
) -> PageResult {
    let (coupons, auth) = (&cx.engine().coupons, cx.authorize_manager(shop).await?);
    let has_stock = is_for_draft(Some(&templates::get(coupons, &auth, id).await?), &posted);
    let rewrite = |old: TemplateInput| {
        let new = posted.typed.input_for_edit(&old, auth.shop())?;
        // A form that was open during a restock must not undo it.
        let stock = if has_stock { new.stock } else { old.stock };
        Ok(TemplateInput { stock, ..new })
    };
    let saved = match templates::edit(coupons, &auth, id, posted.version.as_deref(), rewrite).await
    {
        Ok(edited) => {
            // If publishing fails, the form must not conflict with its own edit.
            posted.version = Some(edited.version());
            finish(&cx, &auth, id, &posted).await
        }
        Err(error) => Err(error),
    };
    match saved {
        Ok(path) => links::go(&path),
        Err(error) => {
            let current = templates::get(coupons, &auth, id).await?;
            page(&cx, &auth, Some(&current), &posted, Some(&cx.problem(&error))).await
        }
    }
}

/// True if the form has a draft's fields. It keeps them after someone else publishes the template,
/// so that all that was typed is either saved or refused.
fn is_for_draft(existing: Option<&TemplateWithStock>, posted: &Posted) -> bool {
    posted.as_draft.is_some() || existing.is_none_or(|it| it.template.state == State::Draft)
}

/// Publishes the template if that was asked for, and returns the path to go to next.
async fn finish(
    cx: &RequestContext,
    auth: &ManagerAuth,
    id: TemplateId,
    posted: &Posted,
) -> dibs_engine::Result<String> {
    let path = links::template(auth.shop().id, id);
    if posted.publish.is_none() {
        return Ok(format!("{path}?done=saved"));
    }
    templates::step(&cx.engine().coupons, auth, id, Step::Publish, None).await?;
    Ok(format!("{path}?done=publish"))
}

async fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    existing: Option<&TemplateWithStock>,
    posted: &Posted,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, shop) = (cx.language, auth.shop());
    let is_draft = is_for_draft(existing, posted);
    let is_promised = existing.is_some_and(|it| it.template.is_promised(cx.engine().now()));
    let is_issued = is_promised || existing.is_some_and(|stocked| stocked.stock.issued > 0);
    let form = Form { language, problem };
    let editor = Editor { form, typed: &posted.typed, shop, is_draft, is_issued, is_promised };
    let title = language.say(if existing.is_some() { "edit-template" } else { "new-template" });
    let back =
        existing.map_or_else(|| links::shop(shop.id), |s| links::template(shop.id, s.template.id));

    Ok(Frame::staff(cx, auth, Section::Offers, title.clone()).with_islands().refused(problem).render(|| {
        // Enter presses the first button, which must not be the one that publishes.
        let buttons = match is_draft {
            true => view! {
                <button class="button">{language.say("save-draft")}</button>
                <button class="button primary" name="publish" value="yes">{language.say("step-publish")}</button>
            }
            .into_any(),
            false => form.submit("save"),
        };
        view! {
            <h1>{title}</h1>
            <div class="split">
                <form id="template" class="stack" method="post" novalidate>
                    {form.alert()}
                    {form.once(posted.once.as_deref())}
                    {existing.map(|it| form.version(posted.version.as_deref(), &it.version()))}
                    {is_draft.then(|| hidden(&[("as_draft", "yes")]))}
                    {editor.value()}
                    {editor.supply()}
                    {editor.validity()}
                    {editor.rules()}
                    <div class="actions">{buttons}<a href=back>{language.say("cancel")}</a></div>
                </form>
                <aside class="sticky stack">
                    <h2>{language.say("preview")}</h2>
                    <LivePreview shop=shop.id.to_string() form_id="template".to_owned() initial=Preview::of(language, &posted.typed, shop) />
                </aside>
            </div>
        }
        .into_any()
    }))
}
