//! The Grab button, with the countdown and the stock of a drop or an offer. It is a plain form
//! first, so it works before the wasm arrives, and without it.
//!
//! A press goes through `attempt` to the server functions in `calls`, and from there through
//! `served` to the engine.

mod attempt;
mod calls;
#[cfg(feature = "ssr")]
mod guests;
mod prize;
mod props;
mod prover;
#[cfg(feature = "ssr")]
mod served;
mod state;

use leptos::{ev::SubmitEvent, prelude::*, wasm_bindgen::JsCast};

#[cfg(feature = "ssr")]
pub use self::guests::shopper_or_guest;
use self::state::State;
pub use self::{
    calls::{FetchTicket, Live, SubmitClaim, Target, Window, Won},
    prize::won_panel,
    props::{Start, Words},
    state::COOKIES_REFUSED,
};

/// Shows a claimable's status, countdown and stock, the shopper's wins, and the button.
#[island]
pub fn Grab(start: Start, words: Words) -> impl IntoView {
    let action = start.path.clone();
    let (has_button, initial_quantity) = (start.has_button, start.quantity.clone());
    let state = State::new(start, words);
    state.start_polling(has_button && !state.is_stranger);

    let control =
        has_button.then(|| view! { <GrabForm state action initial_quantity /> }.into_any());
    let wins = Memo::new(move |_| state.wins.get());
    let status = Memo::new(move |_| status(state));
    let notice = Memo::new(move |_| state.notice.get().filter(|notice| *notice != status.get()));
    let seconds = Memo::new(move |_| state.seconds_to_opening());
    // The style sheet hides the page's "Remind me" by this.
    let has_opened = Memo::new(move |_| matches!(state.window(), Window::Open | Window::Closed));
    let live = state.live;
    view! {
        <div role="status">{move || won_panel(wins.get(), state.words.get_value())}</div>
        <div class="grab" data-opened=has_opened>
            <p class="grab-status" role="status">{status}</p>
            {move || seconds.get().map(|seconds| countdown(seconds, state.words.get_value()))}
            <label class="stock">
                <progress value=move || live.get().remaining max=move || live.get().total.max(1) />
                <span>{move || live.get().stock_text}</span>
            </label>
            <div role="alert">
                {move || notice.get().map(|text| view! { <p class="notice warning">{text}</p> })}
            </div>
            {control}
        </div>
    }
}

/// Shows the button and any quantity box. Without the wasm, the form posts to `action`.
/// `initial_quantity` is the box's initial value.
#[component]
fn GrabForm(state: State, action: String, initial_quantity: String) -> impl IntoView {
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let input = document().get_element_by_id("quantity");
        state.press(input.map(|input| input.unchecked_into::<web_sys::HtmlInputElement>().value()));
    };
    let quantity = state.words.get_value().quantity.map(|label| {
        let most = move || state.allowance().max(1);
        view! { <label class="quantity">{label}<input id="quantity" name="quantity" type="number" value=initial_quantity min="1" max=most /></label> }
    });
    let label = move || {
        let words = state.words.get_value();
        match (state.is_working.get(), state.wins.with(Vec::is_empty) || state.is_at_limit()) {
            (true, _) => words.working,
            (false, true) => words.grab,
            (false, false) => words.grab_another,
        }
    };
    let is_disabled = Memo::new(move |_| !state.can_grab());
    let is_hidden = Memo::new(move |_| state.is_finished());
    view! {
        <form method="post" action=action hidden=is_hidden on:submit=submit>
            <input type="hidden" name=(!state.is_stranger).then_some("ticket") value=move || state.ticket.get() />
            {quantity}
            <button class="button primary big" disabled=is_disabled>{label}</button>
        </form>
    }
}

/// Returns the line of text that says whether the shopper can grab now.
fn status(state: State) -> String {
    let words = state.words.get_value();
    match state.window() {
        _ if state.is_finished() && !state.wins.with(Vec::is_empty) => words.next_step,
        Window::Closed => words.closed,
        _ if state.is_at_limit() => words.at_limit,
        Window::Paused => words.paused,
        Window::OpensAtMs(_) => words.upcoming,
        Window::Open if state.is_sold_out() => words.sold_out,
        Window::Open => words.open,
    }
}

fn countdown(seconds: i64, words: Words) -> impl IntoView {
    let (days, hours, minutes) = (seconds / 86_400, seconds / 3_600 % 24, seconds / 60 % 60);
    let days = if days > 0 { format!("{days}{} ", words.days) } else { String::new() };
    view! {
        <p class="countdown" role="timer">
            <span>{words.opens_in}</span>
            <strong>{format!("{days}{hours:02}:{minutes:02}:{:02}", seconds % 60)}</strong>
        </p>
    }
}
