//! Opens and saves a coupon's form.

use dibs_domain::{
    id::TemplateId,
    spec::TemplateInput,
    template::{State, Step},
    template_form::TemplateForm,
};
use dibs_engine::{
    Result,
    coupons::templates::{self, photos::PhotoChange},
    series,
    shops::ManagerAuth,
};
use dibs_web::{Item, ManagerSession, PictureForm, QueryParams, RequestContext};
use serde::Deserialize;

use super::{goals, page, posted::Posted};
use crate::{PageResult, kit::links, paths};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Wanted {
    goal: String,
}

pub async fn show_new(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    QueryParams(Wanted { goal }): QueryParams<Wanted>,
) -> PageResult {
    let typed = goals::blank_form(&cx, &goal, auth.shop());
    let posted = Posted { typed, preset: goal, ..Posted::default() };
    Box::pin(page::show(&cx, &auth, None, posted, None)).await
}

pub async fn create(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    form: PictureForm<Posted>,
) -> PageResult {
    let (posted, photo) = Box::pin(Posted::receive(&cx, &auth, form)).await;
    let problem = match Box::pin(add(&cx, &auth, &posted, photo)).await {
        Ok(Some(path)) => return links::go(&path),
        Ok(None) => None,
        Err(error) => Some(cx.problem(&error)),
    };
    Box::pin(page::show(&cx, &auth, None, posted, problem)).await
}

/// Makes the coupon or the recurring drop, and returns the path to go to next. A recurring drop has
/// no draft, so until it is published its form is only checked, and there is no path. Nor is there
/// when a cart is tried.
async fn add(
    cx: &RequestContext,
    auth: &ManagerAuth,
    posted: &Posted,
    photo: Result<PhotoChange>,
) -> Result<Option<String>> {
    let (engine, shop, key) = (cx.engine(), auth.shop(), posted.once.as_deref());
    let photo = photo?.applied_to(None);
    if posted.is_trial() {
        return Ok(None);
    }
    let spellings = templates::sku_spellings(&engine.coupons, auth, &posted.typed).await?;
    let input = spellings.apply(posted.typed.input(shop)?, &[]);
    if let Some(schedule) = posted.typed.schedule()? {
        if posted.publish.is_none() {
            schedule.check(shop, engine.now())?;
            return Ok(None);
        }
        let made = series::create_with_model(&engine.series, auth, &input, photo, &schedule, key);
        return Ok(Some(format!("{}?done=publish", paths::series(&made.await?.series))));
    }
    if posted.publish.is_some() {
        // A draft that cannot be published is not made, or each try would leave another.
        let (spec, stock) = input.check(shop)?;
        spec.check_publishable(stock, engine.now())?;
    }
    let made = templates::create_with_photo(&engine.coupons, auth, &input, photo, key).await?;
    finish(cx, auth, made.template.id, posted).await.map(Some)
}

pub async fn show_edit(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    Item(id): Item<TemplateId>,
) -> PageResult {
    let stocked = templates::get(&cx.engine().coupons, &auth, id).await?;
    let mut typed = TemplateForm::of(&stocked.template.spec, stocked.stock.total, auth.shop());
    if stocked.template.state != State::Draft {
        // "Now" would mislead about something that has been running for a while.
        typed.opens_when.clear();
    }
    let posted = Posted { typed, ..Posted::default() };
    Box::pin(page::show(&cx, &auth, Some(&stocked), posted, None)).await
}

pub async fn save(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    Item(id): Item<TemplateId>,
    form: PictureForm<Posted>,
) -> PageResult {
    let coupons = &cx.engine().coupons;
    let is_draft = templates::get(coupons, &auth, id).await?.template.state == State::Draft;
    let (mut posted, photo) = Box::pin(Posted::receive(&cx, &auth, form)).await;
    let error = match posted.is_trial() {
        true => photo.err(),
        false => match Box::pin(change(&cx, &auth, id, is_draft, &mut posted, photo)).await {
            Ok(path) => return links::go(&path),
            Err(error) => Some(error),
        },
    };
    let problem = error.map(|error| cx.problem(&error));
    let current = templates::get(coupons, &auth, id).await?;
    Box::pin(page::show(&cx, &auth, Some(&current), posted, problem)).await
}

/// Edits the coupon, and returns the path to go to next.
async fn change(
    cx: &RequestContext,
    auth: &ManagerAuth,
    id: TemplateId,
    is_draft: bool,
    posted: &mut Posted,
    photo: Result<PhotoChange>,
) -> Result<String> {
    let (typed, has_stock) = (&posted.typed, is_draft || posted.as_draft.is_some());
    let spellings = templates::sku_spellings(&cx.engine().coupons, auth, typed).await?;
    let rewrite = |old: TemplateInput| {
        let new = typed.input_for_edit(&old, auth.shop())?;
        // A form that was open during a restock must not undo it.
        let stock = if has_stock { new.stock } else { old.stock };
        Ok(spellings.apply(TemplateInput { stock, ..new }, &old.all_skus()))
    };
    let (coupons, version) = (&cx.engine().coupons, posted.version.as_deref());
    let edited = templates::edit_with_photo(coupons, auth, id, version, photo?, rewrite).await?;
    // If publishing fails, the form must not conflict with its own edit.
    posted.version = Some(edited.version());
    finish(cx, auth, id, posted).await
}

/// Publishes the coupon if that was asked for, and returns the path to go to next.
async fn finish(
    cx: &RequestContext,
    auth: &ManagerAuth,
    id: TemplateId,
    posted: &Posted,
) -> Result<String> {
    let (shop, path) = (links::shop(auth.shop().id), links::template(auth.shop().id, id));
    let Some(button) = posted.publish.as_deref() else { return Ok(format!("{path}?done=saved")) };
    templates::step(&cx.engine().coupons, auth, id, Step::Publish, None).await?;
    Ok(match button {
        "list" => format!("{shop}/distributions/new?template={id}"),
        "give" => format!("{shop}/give?template={id}"),
        _ => format!("{path}?done=publish"),
    })
}
