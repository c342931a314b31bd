//! The draw panel on a drop's or an offer's page. It shows the `Grab` island with a draw's wording
//! while entries are open, and then the result.

use axum::{http::header::REFRESH, response::Response};
use dibs_domain::id::ClaimableId;
use dibs_engine::{
    Result,
    flows::draws::{self, Mine, Prize, Progress, Standing, Summary},
};
use dibs_islands::grab::{Grab, Start, Window, Won, Words};
use dibs_web::{Language, Visit, claimable_path};
use leptos::prelude::*;

use super::grabbing;

const LOOK_AGAIN_SECONDS: u32 = 2;

pub(super) struct Panel {
    pub prize: Prize,
    pub summary: Summary,
    pub mine: Option<Mine>,
}

impl Panel {
    /// Loads the draw, and puts the shopper's entry in `start`, or a ticket if they have not
    /// entered.
    pub async fn start(
        visit: &Visit,
        claimable: ClaimableId,
        start: &mut Start,
        ticket: impl Future<Output = Result<String>>,
    ) -> Result<Self> {
        let engine = visit.engine();
        let (prize, summary) =
            (draws::prize(engine, claimable).await?, draws::summary(engine, claimable).await?);
        let found =
            grabbing::mine(visit, start, |account| draws::mine(engine, account, claimable)).await?;
        start.per_person = 1;
        match &found {
            Some((_, Some(mine))) => start.wins = vec![Won::entry(&prize, mine.id)],
            Some((_, None)) => grabbing::offer_ticket(visit, start, ticket.await),
            None => {}
        }
        if let Some((_, words)) = start.detour.as_mut().filter(|_| found.is_none()) {
            *words = visit.language.say("draw-sign-in");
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
        let Mine { id, standing, .. } = self.mine.as_ref()?;
        let (class, link) = match standing {
            Standing::Coupon(coupon) => ("won", Some((Won::from(coupon).path, "grab-show"))),
            Standing::Order(order) => ("won", Some((Won::from(order).path, "buy-show"))),
            Standing::Cancelled => return None,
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
    pub fn follow(&self, visit: &Visit, mut page: Response) -> Response {
        let is_pending = matches!(self.summary.progress, Progress::Open | Progress::Drawing);
        if is_pending && self.prize.closes_at <= visit.engine().now() && page.status().is_success()
        {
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
        ..grabbing::words(language)
    }
}
