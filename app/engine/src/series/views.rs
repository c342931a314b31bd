//! What pages are told of a series.

use dibs_domain::{
    id::{SeriesId, ShopId, TemplateId},
    series::{Obstacle, Series, State},
    template::Template,
};
use jiff::Timestamp;

use crate::versions;

/// A series with its template's name and what it will do next.
pub struct SeriesView {
    pub series: Series,
    pub name: String,
    /// The next few openings that shoppers will see. It is empty unless the series is running.
    pub next_times: Vec<Timestamp>,
    /// What keeps a series that has not ended from running, if anything does.
    pub obstacle: Option<Obstacle>,
}

impl SeriesView {
    pub fn version(&self) -> String {
        versions::of(&self.series.plan.input())
    }
}

/// One of a series' times, with its drop as that is now.
pub struct OccurrenceView {
    pub opens_at: Timestamp,
    /// This is `None` if the time was skipped.
    pub drop: Option<Template>,
}

/// Says where a series' stable link leads.
#[derive(Clone, Copy, Debug)]
pub enum CurrentDrop {
    /// It leads to the drop that is open, or else to the next one.
    Drop(TemplateId),
    /// No drop is open or coming. The series' state lets the page say why, in its shop's name.
    Nowhere(State, ShopId),
}

/// Says what a template is to a series.
#[derive(Clone, Copy, Debug)]
pub enum Relation {
    /// The series published it as one of its drops.
    CopyOf(SeriesId),
    /// The series' drops are copies of it.
    ModelOf(SeriesId),
}
