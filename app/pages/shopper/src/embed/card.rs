//! What the embeds of a drop and of a sale share: the status, the countdown, the stock and the link.

use axum::response::Response;
use dibs_domain::{id::Campaign, shop::Shop, template::Phase};
use dibs_islands::grab::Live;
use dibs_web::{Language, RequestContext, campaign_path};
use jiff::Timestamp;
use leptos::prelude::*;

use super::one_tap;
use crate::kit::layout::{EMBED_RELOAD_SECONDS, Frame};

/// A drop or a sale, as far as the foot of its embed goes.
pub struct Card<'a> {
    pub campaign: Campaign,
    pub shop: &'a Shop,
    pub name: &'a str,
    pub phase: Phase,
    pub opens_at: Timestamp,
    pub closes_at: Option<Timestamp>,
    pub is_draw: bool,
    pub is_sold_out: bool,
    /// A sale has none, since each of its products shows its own.
    pub stock: Option<Live>,
}

impl Card<'_> {
    /// Renders the page, with `offer` above the foot. The offer scrolls if the frame is too short
    /// for it, so that the link always shows.
    pub fn page(&self, cx: &RequestContext, offer: &dyn Fn() -> AnyView) -> Response {
        let (language, now) = (cx.language, cx.engine().now());
        let reload_seconds = match self.phase {
            Phase::Upcoming => self.opens_at.as_second() - now.as_second() + 1,
            _ => EMBED_RELOAD_SECONDS,
        };
        let frame = Frame::embed(&cx.site, language, &cx.uri, self.name.to_owned())
            .branded(self.shop)
            .reloading(Some(reload_seconds.clamp(1, EMBED_RELOAD_SECONDS)));
        // The script polls often only for a page that has the class `live`.
        let class = if self.phase == Phase::Closed { "embed-card" } else { "embed-card live" };
        frame.render(|| {
            view! {
                <div class=class>
                    <div class="embed-offer" role="region" tabindex="0" aria-label=self.name.to_owned()>{offer()}</div>
                    <div class="stub grab">
                        <p class="grab-status" role="status">{language.say(self.status())}</p>
                        {self.times(language, now)}
                        {self.stock_bar()}
                        {self.link(language)}
                    </div>
                </div>
            }
            .into_any()
        })
    }

    fn is_sale(&self) -> bool {
        matches!(self.campaign, Campaign::Sale(_))
    }

    /// Returns the message key of the line that says whether one can take part now.
    fn status(&self) -> &'static str {
        match (self.phase, self.is_draw) {
            (Phase::Paused, _) => "code-paused",
            (Phase::Upcoming, true) => "draw-upcoming",
            (Phase::Upcoming, false) => "grab-upcoming",
            (Phase::Open, true) => "draw-open",
            (Phase::Open, false) if !self.is_sold_out => "grab-open",
            (Phase::Open, false) if self.is_sale() => "buy-sold-out",
            (Phase::Open, false) => "code-sold_out",
            (Phase::Draft | Phase::Closed, true) => "draw-closed",
            (Phase::Draft | Phase::Closed, false) if self.is_sale() => "reason-sale_closed",
            (Phase::Draft | Phase::Closed, false) => "code-closed",
        }
    }

    /// Renders the opening or the closing. The countdown stays hidden until the script fills it in.
    fn times(&self, language: Language, now: Timestamp) -> AnyView {
        let note = match (self.phase, self.closes_at) {
            (Phase::Upcoming, _) => language.opens(self.opens_at, self.shop, self.is_draw),
            (Phase::Open, Some(time)) if self.is_draw => language.draw_closes(time, self.shop),
            (Phase::Open, Some(time)) => language.closes(time, self.shop),
            _ => return ().into_any(),
        };
        let countdown = (self.phase == Phase::Upcoming).then(|| {
            let label = language.say(if self.is_draw { "draw-opens-in" } else { "grab-opens-in" });
            let (opening, now) = (self.opens_at.as_millisecond(), now.as_millisecond());
            view! {
                <p class="countdown" role="timer" hidden=true data-opening=opening data-now=now data-days=language.say("grab-days")>
                    <span>{label}</span>
                    <strong></strong>
                </p>
            }
        });
        view! { {countdown}<p class="hint">{note}</p> }.into_any()
    }

    fn stock_bar(&self) -> AnyView {
        let Some(live) = &self.stock else { return ().into_any() };
        let (left, total, text) = (live.remaining, live.total.max(1), live.stock_text.clone());
        let bar =
            (!self.is_draw).then(|| view! { <progress value=left max=total aria-hidden="true" /> });
        view! { <p class="stock">{bar}<span>{text}</span></p> }.into_any()
    }

    /// Renders the link to the offer's own page, which has all that the embed leaves out.
    fn link(&self, language: Language) -> AnyView {
        let action = match self.phase {
            Phase::Open if self.is_draw => Some("draw-enter"),
            Phase::Open if self.is_sold_out => None,
            Phase::Open if self.is_sale() => Some("buy"),
            Phase::Open => Some("grab"),
            _ => None,
        };
        let path = campaign_path(self.campaign);
        let on_tap = (action == Some("grab")).then(|| one_tap::address(&path));
        let class = if action.is_some() { "button primary big" } else { "button big" };
        view! {
            <a class=class href=path data-tapped=on_tap>
                {language.say(action.unwrap_or("embed-details"))}
                <span class="unseen">{language.say("embed-new-tab")}</span>
            </a>
        }
        .into_any()
    }
}
