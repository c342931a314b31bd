//! A shop's figures.

mod checklist;
mod export;
mod figures;
mod live;

pub use self::{
    checklist::{Checklist, checklist},
    export::workbook,
    figures::{Dashboard, Figures, Scope, TEMPLATES_SHOWN, get},
    live::{Live, live},
};
