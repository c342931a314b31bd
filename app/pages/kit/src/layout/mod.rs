//! The layout that surrounds every page.

mod document;
mod embed_shell;
mod public_shell;
mod staff_shell;
mod test_notice;

use axum::{
    http::{
        HeaderValue,
        header::{CACHE_CONTROL, VARY},
    },
    response::{Html, IntoResponse, Response},
};
use dibs_domain::{id::ShopId, shop::Shop};
use dibs_engine::shops::{StaffAuth, storefront};
use dibs_web::{Language, Problem, RequestContext, SHARED, Site};
use leptos::prelude::*;

pub use self::{embed_shell::EMBED_RELOAD_SECONDS, staff_shell::Section};
use self::{
    public_shell::{Brand, Visitor},
    staff_shell::StaffShell,
};

/// Builds the HTML document around a page's body, and sets the response's status and caching.
pub struct Frame {
    language: Language,
    site: Site,
    /// The current path and query, to which the language switch returns.
    here: String,
    title: String,
    shell: Shell,
    brand: Option<Brand>,
    /// True if the address is a test shop's, which marks the page even if it has no brand.
    is_at_test_shop: bool,
    /// True if the page answers a form, and a reload should not send that again.
    answers_form: bool,
    is_public: bool,
    is_wide: bool,
    script: Option<&'static str>,
    reload_seconds: Option<i64>,
    done: Option<String>,
    problem: Option<Problem>,
    /// The page's Open Graph properties.
    preview: Vec<(&'static str, String)>,
}

/// The navigation around a page.
enum Shell {
    Public(Visitor),
    Staff(StaffShell),
    Embed,
}

impl Frame {
    /// Starts a page for shoppers, or about the caller's own account. On an installation with one
    /// shop, or for a shop's customer, it wears that shop's brand.
    pub async fn new(cx: &RequestContext, title: impl Into<String>) -> dibs_engine::Result<Self> {
        let shell = Shell::Public(Visitor::of(cx).await?);
        // No page is worth refusing for want of its brand.
        let shop = match cx.shopper().ok().and_then(|shopper| shopper.kind.shop()) {
            Some(id) => storefront::get(&cx.engine().shops, id).await.ok(),
            None => storefront::only(&cx.engine().shops).await.ok().flatten(),
        };
        Ok(Self { shell, brand: shop.as_deref().map(Brand::of), ..Self::at(cx, title.into()) })
    }

    /// Starts a page of a shop's back office, in that section of its menu.
    pub fn staff(
        cx: &RequestContext,
        auth: &StaffAuth,
        section: Section,
        title: impl Into<String>,
    ) -> Self {
        let shell = Shell::Staff(StaffShell::new(auth, section));
        let is_at_test_shop = auth.shop().is_test;
        Self { shell, is_at_test_shop, is_wide: true, ..Self::at(cx, title.into()) }
    }

    fn at(cx: &RequestContext, title: String) -> Self {
        let here = cx.uri.path_and_query().map_or("/", |here| here.as_str());
        Self { answers_form: cx.is_post, ..Self::bare(&cx.site, cx.language, here, title) }
    }

    /// Starts a page without looking up the caller, for when that may be impossible.
    pub fn bare(site: &Site, language: Language, here: &str, title: String) -> Self {
        Self {
            language,
            site: site.clone(),
            here: here.to_owned(),
            title,
            shell: Shell::Public(Visitor::Unknown),
            brand: None,
            is_at_test_shop: site.test_shop_paths.contains(here),
            answers_form: false,
            is_public: false,
            is_wide: false,
            script: None,
            reload_seconds: None,
            done: None,
            problem: None,
            preview: Vec::new(),
        }
    }

    /// Gives a shopper's page the shop's name, logo and colour in place of Dibs's.
    pub fn branded(self, shop: &Shop) -> Self {
        Self { brand: Some(Brand::of(shop)), is_at_test_shop: shop.is_test, ..self }
    }

    /// Does what [`Self::branded`] does, unless the shop cannot be looked up.
    pub async fn branded_by_id(self, cx: &RequestContext, shop: ShopId) -> Self {
        match storefront::get(&cx.engine().shops, shop).await {
            Ok(shop) => self.branded(&shop),
            Err(_) => self,
        }
    }

    /// Returns the brand that the page wears, whichever its shell.
    fn shown_brand(&self) -> Option<&Brand> {
        match &self.shell {
            Shell::Staff(shell) => Some(&shell.brand),
            Shell::Public(_) | Shell::Embed => self.brand.as_ref(),
        }
    }

    /// Keeps the page to one phone-sized column, even on a laptop.
    pub fn narrow(self) -> Self {
        Self { is_wide: false, ..self }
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
        if self.is_at_test_shop && self.shown_brand().is_some_and(|brand| brand.is_test) {
            self.site.test_shop_paths.insert(&self.here);
        }
        let is_shared = self.is_public
            && matches!(self.shell, Shell::Public(Visitor::SignedOut) | Shell::Embed)
            && self.problem.is_none();
        let caching =
            if is_shared { SHARED } else { HeaderValue::from_static("private, no-store") };
        let headers =
            [(CACHE_CONTROL, caching), (VARY, HeaderValue::from_static("Accept-Language, Cookie"))];
        let problem = self.problem.take();
        // After a failure of the server's, a reload is how one tries again.
        self.answers_form &= problem.as_ref().is_none_or(|it| !it.status.is_server_error());
        let html = Owner::new().with(|| self.document(body()).to_html());
        let page = (headers, Html(format!("<!DOCTYPE html>{html}")));
        match problem {
            Some(problem) => problem.mark(page),
            None => page.into_response(),
        }
    }
}
