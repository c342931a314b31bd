//! The draw panel on a drop's or an offer's page. It shows the `Grab` island with a draw's wording
//! while entries are open, and then the result.

use axum::{http::header::REFRESH, response::Response};
use dibs_domain::id::ClaimableId;
use dibs_engine::{
    Result,
    draws::{self, EntryStatus, OwnEntry, Prize, Progress, Summary},
};
use dibs_islands::grab::{Grab, Start, Window, Won, Words};
use dibs_web::{Language, RequestContext, claimable_path};
use leptos::prelude::*;

use super::claim_form;

const LOOK_AGAIN_SECONDS: u32 = 2;

pub(super) struct DrawPanel {
    pub prize: Prize,
    pub summary: Summary,
    pub mine: Option<OwnEntry>,
}

impl DrawPanel {
    /// Loads the draw, and puts the shopper's entry in `start`, or a ticket if they have not
    /// entered.
    pub async fn start(
        cx: &RequestContext,
        claimable: ClaimableId,
        start: &mut Start,
        ticket: impl Future<Output = Result<String>>,
    ) -> Result<Self> {
        let engine = cx.engine();
        let (prize, summary) = (
            draws::prize(&engine.draws, claimable).await?,
            draws::summary(&engine.draws, claimable).await?,
        );
        let found = claim_form::load_for_shopper(cx, start, |account| {
            draws::mine(&engine.draws, account, claimable)
        })
        .await?;
        start.per_person = 1;
        match &found {
            Some((_, Some(mine))) => start.wins = vec![Won::entry(&prize, mine.id)],
            Some((_, None)) => claim_form::set_ticket(cx, start, ticket.await),
            None => {}
        }
        if let Some((_, words)) = start.detour.as_mut().filter(|_| found.is_none()) {
            *words = cx.language.say("draw-sign-in");
        }
        Ok(Self { prize, summary, mine: found.and_then(|(_, mine)| mine) })
    }

    pub fn view(&self, language: Language, start: Start) -> AnyView {
        // An entry whose outcome is unknown keeps its button.
        if start.live.window != Window::Closed || start.is_unsure {
            return view! { <div class="draw"><Grab start words=words(language) /></div> }
                .into_any();
        }
        let sign_in = start.detour.filter(|(path, _)| path.starts_with("/sign-in"));
        view! {
            <div class="grab stack">
                {self.standing(language)}
                <p class="grab-status" role="status">{self.headline(language)}</p>
                <p class="hint">{start.live.stock_text}</p>
                {start.notice.map(|text| view! { <p class="notice warning">{text}</p> })}
                {sign_in.map(|(path, _)| view! { <a class="button primary" href=path>{language.say("draw-sign-in-result")}</a> })}
                <a class="button" href=self.results_path()>{language.say("draw-see")}</a>
            </div>
        }
        .into_any()
    }

    /// Returns the status line of a draw that has closed.
    pub fn headline(&self, language: Language) -> String {
        language.say(match self.summary.progress {
            Progress::Open | Progress::Drawing => "draw-drawing",
            Progress::Drawn => "draw-drawn",
            Progress::Cancelled => "draw-cancelled",
        })
    }

    pub fn standing(&self, language: Language) -> Option<AnyView> {
        let OwnEntry { id, standing, .. } = self.mine.as_ref()?;
        let (class, link) = match standing {
            EntryStatus::Coupon(coupon) => ("won", Some((Won::from(coupon).path, "grab-show"))),
            EntryStatus::Order(order) => ("won", Some((Won::from(order).path, "buy-show"))),
            EntryStatus::Cancelled => return None,
            _ => ("won waiting", None),
        };
        let standing = view! {
            <div class=class>
                <h2>{language.standing(&self.prize, standing)}</h2>
                <p class="hint">{language.fill("draw-your-entry", &[("entry", id.to_string().into())])}</p>
                {link.map(|(href, key)| view! { <a href=href>{language.say(key)}</a> })}
            </div>
        };
        Some(standing.into_any())
    }

    pub fn fact(&self, language: Language) -> AnyView {
        view! { <li>{language.say("draw-fact")}" "<a href=self.results_path()>{language.say("draw-how")}</a></li> }.into_any()
    }

    fn results_path(&self) -> String {
        format!("{}/draw", claimable_path(self.prize.claimable))
    }

    /// Makes the browser reload the page between the draw's closing and its result.
    pub fn follow(&self, cx: &RequestContext, mut page: Response) -> Response {
        let is_pending = matches!(self.summary.progress, Progress::Open | Progress::Drawing);
        if is_pending && self.prize.closes_at <= cx.engine().now() && page.status().is_success() {
            page.headers_mut().insert(REFRESH, LOOK_AGAIN_SECONDS.into());
        }
        page
    }
}

fn words(language: Language) -> Words {
    Words {
        grab: language.say("draw-enter"),
        working: language.say("draw-entering"),
        won: language.say("standing-entered"),
        show: language.say("draw-see"),
        open: language.say("draw-open"),
        closed: language.say("draw-closed"),
        at_limit: language.say("draw-one-each"),
        ..claim_form::words(language)
    }
}
