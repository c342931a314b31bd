//! What pages are told of a series.

use dibs_domain::{
    id::TemplateId,
    series::{Series, State},
};

/// Pairs a series with its template's name.
pub struct NamedSeries {
    pub series: Series,
    pub name: String,
}

/// Says where a series' stable link leads.
#[derive(Clone, Copy, Debug)]
pub enum CurrentDrop {
    /// It leads to the drop that is open, or else to the next one.
    Drop(TemplateId),
    /// No drop is open or coming. The series' state lets the page say why.
    Nowhere(State),
}
