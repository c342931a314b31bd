//! Recurring drops. A series keeps its next drop published, so that shoppers get a countdown and
//! can ask for a reminder.
//!
//! It owns the tables `series`, `occurrences`, `next_drops` and `withdrawn_drops`.

mod background;
mod commands;
mod context;
mod due;
mod forecast;
mod jobs;
mod mail;
mod next_drop;
mod planning;
mod reads;
mod rezoning;
mod store;
mod views;

pub(crate) use self::{
    background::register,
    context::{SeriesContext, new_cache},
    reads::read_view,
};
pub use self::{
    commands::{create, create_with_model, edit, set_state},
    forecast::preview,
    mail::SeriesMail,
    reads::{MAX_MODELS, current_drop, get, list, models, occurrences, of_template},
    views::{CurrentDrop, OccurrenceView, Relation, SeriesView},
};
