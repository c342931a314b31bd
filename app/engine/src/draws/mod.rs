//! Draws: entries during the window, then a ranking that anyone can check, and prizes in its order.
//!
//! It owns the tables `entries`, `withdrawn_entries`, `entry_networks`, `exclusions`, `ranks` and
//! `awards`. The draw's own row is in `draw_state`.

mod awarding;
mod background;
mod batch;
mod context;
mod drawing;
mod entering;
mod entrant;
mod entrants;
mod events;
mod excluding;
mod jobs;
mod locked_entries;
mod mail;
mod own;
mod raffle;
mod reads;
mod store;
mod views;

pub(crate) use self::{
    background::register,
    context::{DrawsContext, DrawsState},
    store::networks::forget_networks,
};
pub use self::{
    entering::{enter, is_draw, withdraw},
    entrant::{Entrant, EntrantFilter, MAX_COUNTED_ON_NETWORK, RaffleSummary, SharedNetwork},
    entrants::{list_entrants, raffle_summary},
    excluding::set_excluded,
    mail::DrawMail,
    own::{mine, of_entrant},
    raffle::Raffle,
    reads::{prize, ranking, summary},
    views::{EntryStatus, ListedEntry, ListedState, OwnEntry, Prize, Progress, Summary},
};
