//! The page for a shop's staff, invitations and branches.

use dibs_domain::{
    id::{AccountId, BranchId, InvitationId},
    refusal::{Code, Reason},
    shop::Branch,
    staff::Role,
};
use dibs_engine::shops::{
    ManagerAuth,
    branches::{self, BranchChange},
    staff::{self, Invitation, InvitationInput, Member},
};
use dibs_web::{FormBody, ManagerSession, Problem, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    PageResult, Section,
    kit::{
        form::{Form, hidden},
        links::{self, PageQuery},
        parts,
    },
    layout,
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Posted {
    command: String,
    id: u64,
    role: String,
    branch: String,
    name: String,
    once: Option<String>,
    version: Option<String>,
}

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    page(&cx, &auth, &place, &Posted::default(), Ok(None)).await
}

pub(super) async fn run(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    match perform(&cx, &auth, &posted).await {
        Ok(None) if posted.command == "remove" && cx.account_id()?.0 == posted.id => {
            links::go("/shops")
        }
        Ok(None) => links::go(&format!("{}?done=staff-{}", cx.uri.path(), posted.command)),
        Ok(link) => page(&cx, &auth, &PageQuery::default(), &Posted::default(), Ok(link)).await,
        Err(error) => {
            page(&cx, &auth, &PageQuery::default(), &posted, Err(cx.problem(&error))).await
        }
    }
}

/// Runs the posted command. If it makes an invitation, its link is returned.
async fn perform(
    cx: &RequestContext,
    auth: &ManagerAuth,
    posted: &Posted,
) -> dibs_engine::Result<Option<String>> {
    let (engine, once) = (cx.engine(), posted.once.as_deref());
    let change = |name, closed| async move {
        let change = BranchChange { name, closed, version: posted.version.clone() };
        branches::change(&engine.shops, auth, BranchId(posted.id), &change).await
    };
    match &*posted.command {
        "invite" => {
            let role = posted.role.parse().map_err(|_| Reason::Required.at("role"))?;
            let input = InvitationInput { role, branch: Some(posted.branch.clone()) };
            return Ok(Some(
                cx.site.invitation_link(&staff::invite(&engine.shops, auth, &input, once).await?.1),
            ));
        }
        "withdraw" => staff::withdraw(&engine.shops, auth, InvitationId(posted.id)).await?,
        "remove" => staff::remove(&engine.shops, auth, AccountId(posted.id)).await?,
        "add" => drop(branches::add(&engine.shops, auth, &posted.name, once).await?),
        "rename" => drop(change(Some(posted.name.clone()), None).await?),
        command @ ("close" | "reopen") => drop(change(None, Some(command == "close")).await?),
        _ => return Err(Code::Invalid.into()),
    }
    Ok(None)
}

async fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    place: &PageQuery,
    posted: &Posted,
    outcome: Result<Option<String>, Problem>,
) -> PageResult {
    let (language, shop) = (cx.language, auth.shop());
    let members = staff::members(&cx.engine().shops, auth, place.page(100)?).await?;
    let invitations = staff::invitations(&cx.engine().shops, auth, place.second(100)?).await?;
    let form = Form { language, problem: outcome.as_ref().err() };
    let frame = layout::frame(cx, auth, Section::Settings, "staff")
        .with_islands()
        .with_notice(place.done.as_deref());
    Ok(frame.refused(form.problem).render(|| {
        let button = |command, id, role: Role| {
            auth.may(role.appointed_by()).then(|| parts::command(language, command, id)).into_any()
        };
        let member = |it: Member| vec![it.username.into_any(), language.post(it.post, shop).into_any(), button("remove", it.id.0, it.post.role)];
        let invited = |it: Invitation| {
            vec![language.post(it.post, shop).into_any(), language.time(it.expires_at, shop).into_any(), button("withdraw", it.id.0, it.post.role)]
        };
        let waiting = (!invitations.items.is_empty()).then(|| {
            let headings = ["field-role", "column-expires", "column-action"];
            let rows = invitations.items.into_iter().map(invited).collect();
            let more = parts::more_of_second(cx, invitations.next, &[]);
            view! { <section><h2>{language.say("invitations")}</h2>{parts::table(language, "invitations", &headings, rows)}{more}</section> }
        });
        view! {
            <h1>{language.say("staff")}</h1>
            {form.alert()}
            {outcome.as_ref().ok().cloned().flatten().map(|link| parts::secret(cx, "invitation-made", link, true))}
            <div class="split">
                <div class="stack">
                    {parts::listing(cx, "staff", &["column-who", "field-role", "column-action"], members.map(member), &[])}
                    {waiting}
                    {branch_section(form, auth, posted)}
                </div>
                <aside>{invite_form(form, auth, posted)}</aside>
            </div>
        }
        .into_any()
    }))
}

fn invite_form(form: Form, auth: &ManagerAuth, posted: &Posted) -> AnyView {
    let language = form.language;
    let roles = [Role::Cashier, Role::Manager, Role::Owner]
        .into_iter()
        .filter(|role| auth.may(role.appointed_by()));
    let roles = roles
        .map(<&str>::from)
        .map(|role| (role.to_owned(), language.say(&format!("role-{role}"))));
    let branches: Vec<_> =
        auth.shop().open_branches().map(|b| (b.id.to_string(), b.name.clone())).collect();
    let role = if posted.command == "invite" { &posted.role } else { "cashier" };
    view! {
        <form class="card stack" method="post" novalidate>
            <h2>{language.say("invite")}</h2>
            {hidden(&[("command", "invite")])}
            {form.once(posted.once.as_deref())}
            {form.field("role", "field-role", role).select(roles.collect())}
            {(!branches.is_empty()).then(|| form.field("branch", "field-staff-branch", &posted.branch).select_or("any-branch", branches))}
            {form.submit("invite-submit")}
        </form>
    }
    .into_any()
}

fn branch_section(form: Form, auth: &ManagerAuth, posted: &Posted) -> AnyView {
    let (language, is_adding) = (form.language, posted.command == "add");
    let row = |branch: &Branch| {
        let refused = Some(posted).filter(|it| it.command == "rename" && it.id == branch.id.0);
        view! {
            <li class="actions">
                <form class="search" method="post">
                    {hidden(&[("command", "rename"), ("id", &branch.id.to_string())])}
                    {form.version(refused.and_then(|it| it.version.as_deref()), &branches::version(branch))}
                    <input name="name" value=refused.map_or(&branch.name, |it| &it.name).clone() aria-label=language.say("branch-name") />
                    <button class="button">{language.say("command-rename")}</button>
                </form>
                {parts::command(language, if branch.is_closed { "reopen" } else { "close" }, branch.id.0)}
            </li>
        }
    };
    let add = view! { <button class="button">{language.say("command-add")}</button> };
    let adding = Form { problem: form.problem.filter(|_| is_adding), ..form };
    view! {
        <section class="card stack">
            <h2>{language.say("branches")}</h2>
            <p class="hint">{language.say("branches-lead")}</p>
            <ul class="stack">{auth.shop().branches.iter().map(row).collect_view()}</ul>
            <form method="post" novalidate>
                {hidden(&[("command", "add")])}
                {adding.once(posted.once.as_deref())}
                {adding.field("name", "field-new-branch", if is_adding { &posted.name } else { "" }).unit(add).input()}
            </form>
        </section>
    }
    .into_any()
}
