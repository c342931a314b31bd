//! One till: who works it, and the branch that it stands at, which its browser remembers.

use axum::{
    extract::FromRequestParts,
    http::{
        HeaderMap, Method,
        header::{COOKIE, SET_COOKIE},
        request::Parts,
    },
    response::{IntoResponse, Redirect, Response},
};
use dibs_domain::{id::BranchId, refusal::Code, template::Template, text};
use dibs_engine::{checkout::till, shops::StaffAuth};
use dibs_web::{Problem, RequestContext, Site, StaffSession};
use leptos::prelude::*;

use crate::{
    kit::{
        icons::Icon,
        layout::{Frame, Section},
        links,
    },
    no_access,
};

const COOKIE_NAME: &str = "dibs_till_branch";
const COOKIE_SECONDS: u32 = 365 * 86_400;

/// Extracts the till of the shop in the path, for a member of its staff.
pub struct Station {
    pub cx: RequestContext,
    pub auth: StaffAuth,
    /// The branch to which this request books.
    pub branch: Option<BranchId>,
    /// The automatic offers that are running here.
    pub offers: Vec<Template>,
    /// The branch that the till was at when the request arrived.
    remembered: Option<BranchId>,
}

impl FromRequestParts<Site> for Station {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, site: &Site) -> Result<Self, Response> {
        let cx = RequestContext::from_request_parts(parts, site).await;
        let cx = cx.map_err(IntoResponse::into_response)?;
        let auth = match StaffSession::from_request_parts(parts, site).await {
            Ok(StaffSession(auth)) => auth,
            Err(failure) if failure.0.code() == Some(Code::NotFound) => {
                return Err(no_access::page(&cx, &failure.0).await.into_response());
            }
            Err(failure) => return Err(failure.into_response()),
        };
        // A branch that has closed since, or is no longer the caller's, is forgotten.
        let branch = till::branch(&auth, cookie(&parts.headers)).ok().flatten();
        // A press of a button waits for no list, and a sale goes on without one.
        let mut offers = Vec::new();
        if parts.method == Method::GET {
            offers = till::automatic_offers(&cx.engine().checkout, &auth, branch)
                .await
                .unwrap_or_default();
        }
        Ok(Self { cx, auth, branch, offers, remembered: branch })
    }
}

fn cookie(headers: &HeaderMap) -> &str {
    let lines = headers.get_all(COOKIE).into_iter().filter_map(|line| line.to_str().ok());
    let mut pairs = lines.flat_map(|line| line.split(';')).filter_map(|pair| pair.split_once('='));
    pairs.find(|(name, _)| name.trim() == COOKIE_NAME).map_or("", |(_, value)| value)
}

impl Station {
    /// Moves the till to the branch that a form or an address names. If it names none, the till
    /// stays where it is, unless the caller has yet to choose among their own branches.
    pub fn enter(&mut self, named: &str) -> dibs_engine::Result<()> {
        let current = self.branch_field();
        self.branch = till::branch(&self.auth, text::filled(named).unwrap_or(&current))?;
        Ok(())
    }

    /// True if the caller may say which branch the till is at.
    pub fn has_choice(&self) -> bool {
        self.auth.branch().is_none() && self.auth.shop().open_branches().next().is_some()
    }

    /// Returns the branch as forms and addresses carry it, so that a sale ends where it began.
    pub fn branch_field(&self) -> String {
        self.branch.filter(|_| self.has_choice()).map(|id| id.to_string()).unwrap_or_default()
    }

    pub fn path(&self) -> String {
        Section::Till.path(self.auth.shop().id)
    }

    /// Returns the address of the page at `rest` under the till, at the same branch.
    pub fn link(&self, rest: &str, query: &[(&str, &str)]) -> String {
        let branch = self.branch_field();
        let query = [query, &[("branch", branch.as_str())]].concat();
        links::with_query(&format!("{}{rest}", self.path()), &query)
    }

    /// Redirects to what [`Self::link`] returns.
    pub fn go(&self, rest: &str, query: &[(&str, &str)]) -> Response {
        self.remembering(Redirect::to(&self.link(rest, query)))
    }

    /// Renders a page of the till.
    pub fn render(&self, problem: Option<&Problem>, body: impl FnOnce() -> AnyView) -> Response {
        let frame = Frame::staff(&self.cx, &self.auth, Section::Till, self.cx.language.say("till"));
        let frame = frame.narrow().with_script("till.js").refused(problem);
        self.remembering(
            frame.render(|| {
                view! { <div class="till stack">{self.heading()}{body()}</div> }.into_any()
            }),
        )
    }

    /// Renders the title and the branch on one line, which leaves a small screen to the sale.
    fn heading(&self) -> AnyView {
        let language = self.cx.language;
        let name = self.branch.and_then(|id| self.auth.shop().branch(id)).map(|it| it.name.clone());
        let place = if self.has_choice() {
            let name = name.unwrap_or_else(|| language.say("till-no-branch"));
            view! {
                <a class="till-place" href=self.link("/branch", &[])>
                    {Icon::Pin.view()}<span>{name}</span><b>{language.say("till-move")}</b>
                </a>
            }
            .into_any()
        } else {
            name.map(
                |name| view! { <p class="till-place">{Icon::Pin.view()}<span>{name}</span></p> },
            )
            .into_any()
        };
        view! { <div class="till-heading"><h1>{language.say("till")}</h1>{place}</div> }.into_any()
    }

    /// Adds the cookie that keeps the branch, if that has changed. Its path gives each shop its own.
    fn remembering(&self, response: impl IntoResponse) -> Response {
        let cookie = (self.branch != self.remembered).then(|| {
            let (branch, path) = (self.branch_field(), self.path());
            let rules = format!("Path={path}; Max-Age={COOKIE_SECONDS}; HttpOnly; SameSite=Lax");
            [(SET_COOKIE, format!("{COOKIE_NAME}={branch}; {rules}"))]
        });
        (cookie, response).into_response()
    }
}
