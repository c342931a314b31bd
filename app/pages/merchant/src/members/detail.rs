//! One member list's page: its members, and the forms that change it.

use dibs_domain::{id::MemberListId, refusal::Code, text};
use dibs_engine::{
    Page,
    shops::{
        ManagerAuth,
        members::{self, MAX_EXPORTED, MemberList, MemberPage, uploads},
    },
};
use dibs_web::{FormBody, Item, ManagerSession, Problem, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use super::table;
use crate::{
    PageResult, Section,
    kit::{
        form::{Form, checkbox, hidden},
        heading::Heading,
        icons::Icon,
        layout::Frame,
        links, parts,
    },
    offer_parts, paths,
};

const PAGE_LENGTH: u32 = 50;
const LATEST_UPLOADS: Page = Page { after: None, limit: 3 };

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Place {
    q: String,
    after: String,
    done: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Posted {
    command: String,
    holder: String,
    /// This is set if `holder` is the shop's own id for the customer.
    is_customer_id: Option<String>,
    name: Option<String>,
}

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    Item(id): Item<MemberListId>,
    QueryParams(place): QueryParams<Place>,
) -> PageResult {
    page(&cx, &auth, id, &place, &Posted::default(), None).await
}

pub(super) async fn run(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    Item(id): Item<MemberListId>,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    match perform(&cx, &auth, id, &posted).await {
        Ok(next) => links::go(&next),
        Err(error) => {
            page(&cx, &auth, id, &Place::default(), &posted, Some(&cx.problem(&error))).await
        }
    }
}

/// Does what was posted, and returns where to go next.
async fn perform(
    cx: &RequestContext,
    auth: &ManagerAuth,
    id: MemberListId,
    posted: &Posted,
) -> dibs_engine::Result<String> {
    let (shops, mut found) = (&cx.engine().shops, String::new());
    let done = match posted.command.as_str() {
        "add" => {
            let kind = if posted.is_customer_id.is_some() { "customer:" } else { "" };
            let added = members::add(shops, auth, id, &format!("{kind}{}", posted.holder)).await?;
            found = cx.language.holder(&added.value.holder, None);
            "members-added"
        }
        "remove" => {
            members::remove(shops, auth, id, &posted.holder).await.map(|()| "members-removed")?
        }
        "rename" => {
            members::rename(shops, auth, id, posted.name.as_deref().unwrap_or_default()).await?;
            "members-renamed"
        }
        "delete" => {
            let all = paths::member_lists(auth.shop().id);
            return match members::delete(shops, auth, id).await {
                // The second of a double tap finds it gone.
                Err(error) if error.code() != Some(Code::NotFound) => Err(error),
                _ => Ok(links::with_query(&all, &[("done", "members-deleted")])),
            };
        }
        _ => return Err(Code::Invalid.into()),
    };
    Ok(links::with_query(cx.uri.path(), &[("q", &found), ("done", done)]))
}

async fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    id: MemberListId,
    place: &Place,
    posted: &Posted,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, shops, shop) = (cx.language, &cx.engine().shops, auth.shop());
    let (list, typed) = (members::get(shops, auth, id).await?, text::filled(&place.q));
    let shown = match typed {
        Some(typed) => {
            MemberPage { members: members::find(shops, auth, &list, typed).await?, next: None }
        }
        None => members::page(shops, &list, &place.after, PAGE_LENGTH).await?,
    };
    let latest = uploads::list(shops, &list, LATEST_UPLOADS).await?.items;
    let (form, path) = (Form { language, problem }, paths::member_list(&list));
    let frame = Frame::staff(cx, auth, Section::Customers, list.name.clone());
    Ok(frame.with_notice(place.done.as_deref()).refused(problem).render(|| {
        let body = match (shown.members.is_empty(), typed) {
            (false, _) => table::view(language, &shown.members, &path),
            (true, Some(_)) => parts::empty(language, "members-no-match", None),
            (true, None) if list.members > 0 => parts::empty(language, "members-none-here", None),
            (true, None) => parts::empty(language, "members-empty", None),
        };
        let link = |label, href| view! { <p class="more">{offer_parts::link(language, label, href)}</p> };
        let next = shown.next.as_deref().map(|after| links::with_query(&path, &[("after", after)]));
        view! {
            {heading(form, &list)}
            {form.alert()}
            <div class="split">
                <div class="stack">
                    {(list.members > 0).then(|| parts::search(language, "members-search", &place.q))}
                    {body}
                    {next.map(|href| link("more", href))}
                    {typed.map(|_| link("members-show-all", path.clone()))}
                </div>
                <div class="stack">
                    {adding(form, posted, &path)}
                    {super::parts::uploads(cx, shop, &latest)}
                    {managing(form, &list, posted)}
                </div>
            </div>
        }
        .into_any()
    }))
}

fn heading(form: Form, list: &MemberList) -> AnyView {
    let (language, path) = (form.language, paths::member_list(list));
    let counts = [("count", list.members.into()), ("people", language.count(list.members).into())];
    let mut heading = Heading::new(list.name.clone())
        .back(paths::member_lists(list.shop), language.say("members-lists"))
        .lead(language.fill("members-count", &counts));
    if list.members > 0 {
        heading =
            heading.action(offer_parts::link(language, "members-send", format!("{path}/send")));
    }
    heading
        .main_action(format!("{path}/uploads"), Icon::Plus, language.say("members-upload"))
        .view()
}

fn adding(form: Form, posted: &Posted, path: &str) -> AnyView {
    let (language, is_id) = (form.language, posted.is_customer_id.is_some());
    let typed = if posted.command == "add" { posted.holder.as_str() } else { "" };
    view! {
        <form class="card stack" method="post" action=path.to_owned() novalidate>
            {form.field("holder", "members-add-one", typed).input()}
            <div class="choices">{checkbox("is_customer_id", language.say("members-is-customer-id"), is_id, false)}</div>
            <div><button class="button" name="command" value="add">{language.say("command-add")}</button></div>
        </form>
    }
    .into_any()
}

/// Folds away what is seldom done to a list: exporting, renaming and deleting it.
fn managing(form: Form, list: &MemberList, posted: &Posted) -> AnyView {
    let (language, path) = (form.language, paths::member_list(list));
    let export = offer_parts::link(language, "members-export", format!("{path}/members.xlsx"));
    let export =
        (1..=MAX_EXPORTED).contains(&list.members).then_some(view! { <div>{export}</div> });
    let name = posted.name.as_deref().unwrap_or(&list.name);
    let delete =
        parts::confirmed(language, "members-delete", path.clone(), &[("command", "delete")]);
    let actions = view! {
        {export}
        <form class="stack" method="post" action=path novalidate>
            {hidden(&[("command", "rename")])}
            {form.field("name", "members-list-name", name).input()}
            <div><button class="button">{language.say("command-rename")}</button></div>
        </form>
        {delete}
    };
    form.fold("members-more", &["name"], actions)
}
