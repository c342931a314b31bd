//! The layout that surrounds every page.

use axum::{
    http::{
        HeaderValue,
        header::{CACHE_CONTROL, VARY},
    },
    response::{Html, IntoResponse, Response},
};
use dibs_domain::refusal::Code;
use dibs_engine::identity::accounts::Account;
use dibs_web::{Language, Problem, RequestContext, SHARED, Site};
use leptos::prelude::*;

use super::links;

/// Builds the HTML document around a page's body, and sets the response's status and caching.
pub struct Frame {
    language: Language,
    assets_path: &'static str,
    /// The current path and query, to which the language switch returns.
    here: String,
    title: String,
    menu: Vec<(String, &'static str)>,
    is_signed_out: bool,
    is_public: bool,
    is_wide: bool,
    script: Option<&'static str>,
    reload_seconds: Option<i64>,
    done: Option<String>,
    problem: Option<Problem>,
    /// The page's Open Graph properties.
    preview: Vec<(&'static str, String)>,
}

impl Frame {
    pub async fn new(cx: &RequestContext, title: impl Into<String>) -> dibs_engine::Result<Self> {
        let here = cx.uri.path_and_query().map_or("/", |here| here.as_str());
        let mut frame = Self::bare(&cx.site, cx.language, here, title.into());
        match cx.account().await {
            Ok(Account { has_shops, is_operator, .. }) => {
                frame
                    .menu
                    .extend((has_shops || is_operator).then(|| ("/shops".into(), "menu-shops")));
                frame.menu.push(("/account".into(), "menu-account"));
            }
            // In an outage, a page that has its own data still renders, and asks nobody to sign in.
            Err(error) if error.code() == Some(Code::Busy) => {
                frame.menu.push(("/account".into(), "menu-account"))
            }
            Err(error) if error.code() == Some(Code::Unauthenticated) => {
                let is_worth_returning_to =
                    ["/drops/", "/c/", "/join/", "/offers/", "/flash-sales/", "/products/"]
                        .iter()
                        .any(|start| cx.uri.path().starts_with(start));
                let next = if is_worth_returning_to { cx.uri.path() } else { "" };
                frame.menu.push((links::sign_in(next), "sign-in"));
                frame.is_signed_out = true;
            }
            Err(error) => return Err(error),
        }
        Ok(frame)
    }

    /// Starts a page without looking up the caller, for when that may be impossible.
    pub fn bare(site: &Site, language: Language, here: &str, title: String) -> Self {
        Self {
            language,
            assets_path: site.settings.assets_path,
            here: here.to_owned(),
            title,
            menu: vec![
                ("/".into(), "menu-drops"),
                ("/flash-sales".into(), "menu-sales"),
                ("/wallet".into(), "menu-wallet"),
            ],
            is_signed_out: false,
            is_public: false,
            is_wide: false,
            script: None,
            reload_seconds: None,
            done: None,
            problem: None,
            preview: Vec::new(),
        }
    }

    /// Marks the page as the same for all signed-out visitors, so that a shared cache may keep
    /// their copy for a second.
    pub fn public(self) -> Self {
        Self { is_public: true, ..self }
    }

    /// Adds the Open Graph tags from which chat and social sites preview a link to this page.
    /// `picture` is a path.
    pub fn with_open_graph(
        self,
        site: &Site,
        description: String,
        picture: Option<String>,
    ) -> Self {
        let url = |path: &str| format!("{}{path}", site.settings.public_url);
        let mut preview = vec![
            ("og:type", "website".into()),
            ("og:title", self.title.clone()),
            ("og:description", description),
            ("og:url", url(self.here.split('?').next().unwrap_or_default())),
        ];
        preview.extend(picture.map(|path| ("og:image", url(&path))));
        Self { preview, ..self }
    }

    pub fn wide(self) -> Self {
        Self { is_wide: true, ..self }
    }

    /// Loads the islands' wasm, which other pages do without.
    pub fn with_islands(self) -> Self {
        self.with_script("islands.js")
    }

    pub fn with_script(self, name: &'static str) -> Self {
        Self { script: Some(name), ..self }
    }

    /// Reloads the page after this many seconds, in a browser that has no wasm to update it.
    pub fn reloading(self, reload_seconds: Option<i64>) -> Self {
        Self { reload_seconds, ..self }
    }

    /// Shows a success notice, if there is a message `done-{done}`.
    pub fn with_notice(self, done: Option<&str>) -> Self {
        Self { done: done.and_then(|name| self.language.try_say(&format!("done-{name}"))), ..self }
    }

    /// Gives the response the problem's HTTP status, if there is a problem.
    pub fn refused(self, problem: Option<&Problem>) -> Self {
        Self { problem: problem.cloned(), ..self }
    }

    pub fn render(mut self, body: impl FnOnce() -> AnyView) -> Response {
        let is_shared = self.is_public && self.is_signed_out && self.problem.is_none();
        let caching =
            if is_shared { SHARED } else { HeaderValue::from_static("private, no-store") };
        let headers =
            [(CACHE_CONTROL, caching), (VARY, HeaderValue::from_static("Accept-Language, Cookie"))];
        let problem = self.problem.take();
        let html = Owner::new().with(|| self.document(body()).to_html());
        let page = (headers, Html(format!("<!DOCTYPE html>{html}")));
        match problem {
            Some(problem) => problem.mark(page),
            None => page.into_response(),
        }
    }

    fn document(self, body: AnyView) -> impl IntoView {
        let (language, assets) = (self.language, self.assets_path);
        let path = self.here.split('?').next().unwrap_or_default().to_owned();
        let link = |(href, key): (String, &str)| {
            let is_current = href == path || (href != "/" && path.starts_with(&href));
            view! { <a href=href aria-current=is_current.then_some("page")>{language.say(key)}</a> }
        };
        let reload = |seconds: i64| {
            view! {
                <noscript><meta http-equiv="refresh" content=format!("{seconds}; url={path}") /></noscript>
                <script async src=format!("{assets}/reload.js") data-seconds=seconds data-path=path.clone()></script>
            }
        };
        let script =
            |name| view! { <script type="module" src=format!("{assets}/{name}")></script> };
        let property = |(name, content): (&'static str, String)| {
            leptos::html::meta().attr("property", name).content(content)
        };
        let other = language.other();
        // Set the title as HTML: as a child node, the text would be followed by a Leptos marker,
        // which `<title>` displays literally.
        let title = format!("{} · Dibs", html_escape::encode_text(&self.title));
        view! {
            <html lang=language.tag()>
                <head>
                    <meta charset="utf-8" />
                    <meta name="viewport" content="width=device-width, initial-scale=1" />
                    <title inner_html=title></title>
                    {self.preview.into_iter().map(property).collect_view()}
                    <link rel="icon" href=format!("{assets}/icon.svg") />
                    <link rel="stylesheet" href=format!("{assets}/dibs.css") />
                    {self.script.map(script)}
                    {self.reload_seconds.map(reload)}
                </head>
                <body class=if self.is_wide { "wide" } else { "narrow" }>
                    <a class="skip" href="#main">{language.say("skip")}</a>
                    <header class="top">
                        <div>
                            <a class="brand" href="/">"Dibs"</a>
                            <nav aria-label=language.say("menu")>
                                {self.menu.into_iter().map(link).collect_view()}
                            </nav>
                        </div>
                    </header>
                    <main id="main">
                        {self.done.map(|done| view! { <p class="notice good" role="status">{done}</p> })}
                        {body}
                    </main>
                    <footer>
                        <form method="post" action="/language">
                            <input type="hidden" name="next" value=self.here />
                            <button class="link" name="language" value=other.tag() lang=other.tag()>
                                {other.say("language-name")}
                            </button>
                        </form>
                    </footer>
                </body>
            </html>
        }
    }
}
