//! The navigation of a shop's back office: a sidebar on a laptop, and a bottom bar on a phone.

use dibs_domain::{id::ShopId, staff::Permission};
use dibs_engine::shops::StaffAuth;
use dibs_web::Language;
use leptos::prelude::*;

use super::public_shell::Brand;
use crate::{icons::Icon, links};

/// An entry in the back office's menu.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Home,
    Offers,
    Customers,
    Orders,
    Till,
    Settings,
    /// The search stands apart from the menu.
    Search,
}

impl Section {
    pub fn path(self, shop: ShopId) -> String {
        match self {
            Self::Home => links::shop(shop),
            _ => format!("{}/{}", links::shop(shop), self.name()),
        }
    }

    pub fn label(self, language: Language) -> String {
        language.say(&format!("nav-{}", self.name()))
    }

    fn name(self) -> &'static str {
        self.name_and_icon().0
    }

    fn name_and_icon(self) -> (&'static str, Icon) {
        match self {
            Self::Home => ("home", Icon::Home),
            Self::Offers => ("offers", Icon::Ticket),
            Self::Customers => ("customers", Icon::People),
            Self::Orders => ("orders", Icon::Receipt),
            Self::Till => ("till", Icon::Scan),
            Self::Settings => ("settings", Icon::Sliders),
            Self::Search => ("search", Icon::Search),
        }
    }
}

pub struct StaffShell {
    pub brand: Brand,
    shop: ShopId,
    current: Section,
    /// The sections that the caller may open. A cashier has only the till, and so no menu.
    sections: &'static [Section],
}

impl StaffShell {
    pub fn new(auth: &StaffAuth, current: Section) -> Self {
        use Section::*;
        let sections: &[Section] = match (auth.manages_shop(), auth.may(Permission::Manage)) {
            (true, _) => &[Home, Offers, Customers, Orders, Till, Settings],
            (false, true) => &[Home, Orders, Till, Settings],
            (false, false) => &[],
        };
        Self { brand: Brand::of(auth.shop()), shop: auth.shop().id, current, sections }
    }

    /// Returns the path of a test shop's messages, if the caller manages the whole shop.
    pub fn test_messages_path(&self) -> Option<String> {
        self.sections.contains(&Section::Offers).then(|| links::test_messages(self.shop))
    }

    /// Returns the class that lays out the document's body.
    pub fn class(&self) -> &'static str {
        if self.sections.is_empty() { "cashier" } else { "office" }
    }

    pub fn view(&self, language: Language) -> AnyView {
        let home = links::shop(self.shop);
        let link = |section: &Section| {
            view! {
                <a href=section.path(self.shop) aria-current=(*section == self.current).then_some("page")>
                    {section.name_and_icon().1.view()}<span>{section.label(language)}</span>
                </a>
            }
        };
        let menu = || {
            view! { <nav class="sections" aria-label=language.say("shop-menu")>{self.sections.iter().map(link).collect_view()}</nav> }
        };
        let tool = |href: String, icon: Icon, key| {
            view! { <a class="tool" href=href>{icon.view()}<span>{language.say(key)}</span></a> }
        };
        let search = || {
            let current = (self.current == Section::Search).then_some("page");
            view! {
                <a class="tool" href=Section::Search.path(self.shop) aria-current=current>
                    {Icon::Search.view()}<span>{Section::Search.label(language)}</span>
                </a>
            }
        };
        let may_search = self.sections.contains(&Section::Customers);
        view! {
            <header class="side">
                {self.brand.link(home)}
                {may_search.then(search)}
                {(!self.sections.is_empty()).then(menu)}
                {(!self.sections.is_empty()).then(|| tool(self.brand.path.clone(), Icon::Shop, "nav-storefront"))}
                {tool("/account".into(), Icon::Person, "menu-account")}
            </header>
        }
        .into_any()
    }
}
