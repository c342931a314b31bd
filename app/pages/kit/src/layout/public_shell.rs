//! The bar above a shopper's pages.

use dibs_domain::{account::AccountKind, colour::Colour, refusal::Code, shop::Shop};
use dibs_web::{Language, RequestContext, logo_path, shop_path};
use leptos::prelude::*;

use crate::{icons::Icon, links};

/// Who is looking at a page, as far as its menu cares.
pub enum Visitor {
    /// The caller was not looked up, or could not be. Such a page asks nobody to sign in.
    Unknown,
    SignedOut,
    Guest,
    /// Came by a shop's sign-in link.
    Customer,
    Shopper,
    /// Works in a shop, or is the operator.
    Staff,
}

impl Visitor {
    pub async fn of(cx: &RequestContext) -> dibs_engine::Result<Self> {
        // The session alone settles these, so a crowd of guests costs no look-ups.
        match cx.shopper().map(|shopper| shopper.kind) {
            Ok(AccountKind::Guest) => return Ok(Self::Guest),
            Ok(AccountKind::Customer(_)) => return Ok(Self::Customer),
            Ok(AccountKind::Full) | Err(_) => {}
        }
        match cx.account().await {
            Ok(account) if account.has_shops || account.is_operator => Ok(Self::Staff),
            Ok(_) => Ok(Self::Shopper),
            Err(error) if error.code() == Some(Code::Busy) => Ok(Self::Unknown),
            Err(error) if error.code() == Some(Code::Unauthenticated) => Ok(Self::SignedOut),
            Err(error) => Err(error),
        }
    }
}

/// How a shop shows itself at the top of a page.
pub struct Brand {
    pub name: String,
    pub path: String,
    pub logo: Option<String>,
    pub colour: Option<Colour>,
    pub is_test: bool,
}

impl Brand {
    pub fn of(shop: &Shop) -> Self {
        Self {
            name: shop.name.clone(),
            path: shop_path(shop),
            logo: logo_path(shop),
            colour: shop.colour,
            is_test: shop.is_test,
        }
    }

    /// Renders the logo, or the name's first letter if there is none, and the name.
    pub fn link(&self, href: String) -> AnyView {
        let initial = self.name.chars().take(1).collect::<String>();
        let mark = match self.logo.clone() {
            Some(logo) => view! { <img class="mark" src=logo alt="" /> }.into_any(),
            None => view! { <span class="mark" aria-hidden="true">{initial}</span> }.into_any(),
        };
        view! { <a class="brand" href=href>{mark}<span>{self.name.clone()}</span></a> }.into_any()
    }
}

/// Renders the bar above the page at `path`.
pub fn header(language: Language, path: &str, brand: Option<&Brand>, visitor: &Visitor) -> AnyView {
    let mut menu = vec![("/wallet".to_owned(), Icon::Wallet, "menu-wallet")];
    if matches!(visitor, Visitor::Staff) {
        menu.push(("/shops".into(), Icon::Shop, "menu-shops"));
    }
    menu.push(match visitor {
        Visitor::SignedOut => (links::sign_in(return_path(path)), Icon::Person, "sign-in"),
        Visitor::Guest => (links::own_session(return_path(path)), Icon::Person, "guest"),
        Visitor::Customer => (links::own_session(return_path(path)), Icon::Person, "menu-account"),
        _ => ("/account".into(), Icon::Person, "menu-account"),
    });
    let link = |(href, icon, key): (String, Icon, &str)| {
        let current = path.starts_with(&href).then_some("page");
        view! { <a href=href aria-current=current>{icon.view()}<span>{language.say(key)}</span></a> }
    };
    let brand = match brand {
        Some(brand) => brand.link(brand.path.clone()),
        None => view! { <a class="brand dibs" href="/">"Dibs"</a> }.into_any(),
    };
    view! {
            <header class="top">
                <div>
                    {brand}
                    <nav aria-label=language.say("menu")>{menu.into_iter().map(link).collect_view()}</nav>
                </div>
            </header>
        }
        .into_any()
}

/// Returns `path` if someone who signs in from there would want to come back to it.
fn return_path(path: &str) -> &str {
    let starts = ["/s/", "/drops/", "/c/", "/join/", "/offers/", "/flash-sales/", "/products/"];
    if starts.iter().any(|start| path.starts_with(start)) { path } else { "" }
}
