//! Recurring drops. A series keeps its next drop published, so that shoppers get a countdown and
//! can ask for a reminder.
//!
//! It owns the tables `series` and `occurrences`.

mod background;
mod commands;
mod context;
mod planning;
mod reads;
mod store;
mod views;

pub(crate) use self::{
    background::register,
    context::{SeriesContext, new_cache},
};
pub use self::{
    commands::{check, create, edit, set_state},
    reads::{MAX_MODELS, current_drop, get, list, models, occurrences},
    store::Occurrence,
    views::{CurrentDrop, NamedSeries},
};
