//! The top of a page: the way back, the title, and the page's actions.

use leptos::prelude::*;

use crate::icons::Icon;

#[derive(Default)]
pub struct Heading {
    title: String,
    back: Option<(String, String)>,
    badge: Option<AnyView>,
    lead: Option<String>,
    actions: Vec<AnyView>,
}

impl Heading {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// Adds a link to the page that this one lies under.
    pub fn back(self, href: String, text: String) -> Self {
        Self { back: Some((href, text)), ..self }
    }

    pub fn badge(self, badge: AnyView) -> Self {
        Self { badge: Some(badge), ..self }
    }

    /// Adds a line of explanation under the title.
    pub fn lead(self, lead: String) -> Self {
        Self { lead: Some(lead), ..self }
    }

    /// Adds the link to the page's one main action.
    pub fn main_action(self, href: String, icon: Icon, text: String) -> Self {
        self.action(view! { <a class="button primary" href=href>{icon.view()}{text}</a> })
    }

    pub fn action(mut self, action: impl IntoAny) -> Self {
        self.actions.push(action.into_any());
        self
    }

    pub fn view(self) -> AnyView {
        let back = |(href, text): (String, String)| view! { <a class="back" href=href>{Icon::Back.view()}<span>{text}</span></a> };
        let actions =
            (!self.actions.is_empty()).then(|| view! { <div class="actions">{self.actions}</div> });
        view! {
            <div class="heading">
                {self.back.map(back)}
                <div class="title">
                    <h1>{self.title}" "{self.badge}</h1>
                    {self.lead.map(|lead| view! { <p class="lead">{lead}</p> })}
                </div>
                {actions}
            </div>
        }
        .into_any()
    }
}
