//! Draws: entries during the window, then a ranking that anyone can check, and prizes in its order.
//!
//! It owns the tables `entries`, `ranks` and `awards`. The draw's own row is in `draw_state`.

mod background;
mod context;
mod drawing;
mod entering;
mod events;
mod jobs;
mod mail;
mod reads;
mod store;
mod views;

pub(crate) use self::{
    background::register,
    context::{DrawsContext, DrawsState},
};
pub use self::{
    entering::{enter, is_draw},
    mail::DrawMail,
    reads::{mine, of_entrant, prize, ranking, summary},
    views::{EntryStatus, ListedEntry, ListedState, OwnEntry, Prize, Progress, Summary},
};
