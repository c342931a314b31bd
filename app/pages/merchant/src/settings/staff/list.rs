//! The list of a shop's staff and open invitations.

use dibs_domain::{
    id::{AccountId, BranchId, InvitationId},
    refusal::{Code, Reason},
};
use dibs_engine::shops::{
    BranchManagerAuth, StaffAuth,
    staff::{self, Invitation, InvitationInput, Member},
};
use dibs_web::{BranchManagerSession, FormBody, Problem, QueryParams, RequestContext};
use leptos::prelude::*;

use super::{
    form::{Posted, invite_form, path},
    member,
};
use crate::{
    PageResult, Section,
    kit::{
        form::Form,
        icons::Icon,
        links::{self, PageQuery},
        parts,
        rows::{Row, rows},
    },
    layout,
    settings::{branches, heading::heading},
};

const PAGE_LENGTH: i64 = 100;

pub(super) async fn show(
    cx: RequestContext,
    BranchManagerSession(auth): BranchManagerSession,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    page(&cx, &auth, &place, &Posted::default(), Ok(None)).await
}

pub(super) async fn run(
    cx: RequestContext,
    BranchManagerSession(auth): BranchManagerSession,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    let (first_page, here) = (PageQuery::default(), path(auth.shop().id));
    let error = match posted.command.as_str() {
        "invite" => match invite(&cx, &auth, &posted).await {
            Ok(link) => {
                return page(&cx, &auth, &first_page, &Posted::default(), Ok(Some(link))).await;
            }
            Err(error) => error,
        },
        "withdraw" => {
            match staff::withdraw(&cx.engine().shops, &auth, InvitationId(posted.id)).await {
                Ok(()) => return links::go(&format!("{here}?done=staff-withdraw")),
                Err(error) if error.code() == Some(Code::NotFound) => {
                    return links::go(&format!("{here}?done=staff-invitation-gone"));
                }
                Err(error) => error,
            }
        }
        "remove" => return member::remove(&cx, &auth, AccountId(posted.id)).await,
        _ => {
            let (auth, id) = (StaffAuth::clone(&auth).manage()?, BranchId(posted.id));
            let Posted { command, name, once, version, .. } = posted;
            let posted = branches::Posted { command, name, once, version };
            return branches::run_command(&cx, &auth, id, posted).await;
        }
    };
    page(&cx, &auth, &first_page, &posted, Err(cx.problem(&error))).await
}

/// Makes the posted invitation, and returns its link.
async fn invite(
    cx: &RequestContext,
    auth: &BranchManagerAuth,
    posted: &Posted,
) -> dibs_engine::Result<String> {
    let role = posted.role.parse().map_err(|_| Reason::Required.at("role"))?;
    let input =
        InvitationInput { role, branch: None, branches: Some(posted.branches(auth.shop())?) };
    let (_, token) =
        staff::invite(&cx.engine().shops, auth, &input, posted.once.as_deref()).await?;
    Ok(cx.site.invitation_link(&token))
}

async fn page(
    cx: &RequestContext,
    auth: &BranchManagerAuth,
    place: &PageQuery,
    posted: &Posted,
    outcome: Result<Option<String>, Problem>,
) -> PageResult {
    let (language, shop, caller) = (cx.language, auth.shop(), auth.actor().account());
    let members = staff::members(&cx.engine().shops, auth, place.page(PAGE_LENGTH)?).await?;
    let invitations =
        staff::invitations(&cx.engine().shops, auth, place.second(PAGE_LENGTH)?).await?;
    let (form, here) = (Form { language, problem: outcome.as_ref().err() }, path(shop.id));
    let frame = layout::frame(cx, auth, Section::Settings, "staff").with_islands();
    Ok(frame.with_notice(place.done.as_deref()).refused(form.problem).render(|| {
        let row = |it: Member| Row {
            href: format!("{here}/{}", it.id),
            icon: Some(Icon::Person),
            details: vec![language.post(&it.post, shop)],
            badge: (Some(it.id) == caller).then(|| parts::badge("info", language.say("staff-you"))),
            title: it.username,
            ..Row::default()
        };
        let list = match members.items.is_empty() {
            true => parts::empty(language, "staff-empty", None),
            false => rows(language.say("staff"), members.items.into_iter().map(row).collect()),
        };
        let invited = |it: Invitation| {
            let id = it.id.to_string();
            let withdraw = || parts::confirmed(language, "staff-withdraw", here.clone(), &[("command", "withdraw"), ("id", id.as_str())]);
            vec![
                language.post(&it.post, shop).into_any(),
                language.time(it.expires_at, shop).into_any(),
                it.post.is_under(auth).then(withdraw).into_any(),
            ]
        };
        let waiting = (!invitations.items.is_empty()).then(|| {
            let headings = ["field-role", "column-expires", "column-action"];
            let table = parts::table(language, "invitations", &headings, invitations.items.into_iter().map(invited).collect());
            let more = parts::more_of_second(cx, invitations.next, &[]);
            view! { <section class="stack"><h2>{language.say("invitations")}</h2>{table}{more}</section> }
        });
        let to_form = view! { <a class="button staff-to-form" href="#invite">{Icon::Plus.view()}{language.say("invite")}</a> };
        view! {
            {heading(language, shop.id, "staff").action(to_form).view()}
            {form.alert()}
            {outcome.as_ref().ok().cloned().flatten().map(|link| parts::secret(cx, "invitation-made", link, true))}
            <div class="split">
                <div class="stack">{list}{parts::more(cx, members.next, &[])}{waiting}</div>
                <aside>{invite_form(form, auth, posted)}</aside>
            </div>
        }
        .into_any()
    }))
}
