//! Finds a list's header. A row is taken for one only on evidence, since a person who was taken for
//! a header would vanish, while a header that is taken for a person is just reported as invalid.

use std::cmp::Reverse;

use super::{
    consent,
    heading::{Heading, Owner},
    sample::Sample,
};
use crate::{
    cell::{self, is_among},
    line::Line,
    phone::Country,
    recipient::{Kind, evident_contact},
};

/// Titles and notes may take this many rows above the header.
pub const MAX_ROWS_ABOVE: usize = 30;

pub struct Header {
    /// Its position among the lines that were searched.
    pub position: usize,
    /// True if one of its headings names a kind of recipient.
    pub names_recipients: bool,
}

pub fn find(head: &[Line], country: Country) -> Option<Header> {
    let contact_column =
        |line: &Line| line.cells.iter().position(|cell| evident_contact(cell, country).is_some());
    let (mut found, mut contacts_above) = (Vec::new(), 0);
    for (position, line) in head.iter().enumerate().take(MAX_ROWS_ABOVE) {
        if contact_column(line).is_some() {
            contacts_above += 1;
            // One note above the header may hold an address too.
            if contacts_above > 1 {
                break;
            }
            continue;
        }
        let below = Sample { lines: &head[position + 1..], country };
        // The wrong separator leaves all the headings in one cell.
        if matches!(&line.cells[..], [only] if only.contains([',', ';', '\t', '|'])) {
            continue;
        }
        let familiar = |(column, cell): (usize, &String)| {
            let heading = Heading::read(cell);
            let is_familiar = heading.is_familiar || consent::is_asked_by(cell);
            (is_familiar && may_be_heading(cell)).then_some((column, heading))
        };
        let headings: Vec<_> = line.cells.iter().enumerate().filter_map(familiar).collect();

        let is_exact = headings.iter().any(|(_, heading)| heading.owner == Owner::Customer);
        // A row of data can have a cell that reads "Email", but the cells below it won't agree.
        let agrees = headings.iter().any(|(column, heading)| {
            heading.kind.is_some_and(|kind| below.share(*column, kind) > 0.0)
        });
        let is_plausible = || {
            let is_unique = |column: usize| {
                below.lines.iter().all(|other| other.cell(column) != line.cell(column))
            };
            let heads_the_contacts = match below.lines.iter().find_map(contact_column) {
                Some(column) => may_be_heading(line.cell(column)),
                None => is_exact || position == 0,
            };
            headings.iter().any(|(column, _)| is_unique(*column)) && heads_the_contacts
        };
        let is_header = match contacts_above {
            0 => agrees || (!headings.is_empty() && is_plausible()),
            _ => agrees && is_exact,
        };
        if is_header {
            let merit = Reverse((agrees, is_exact, line.filled()));
            found.push((merit, Header { position, names_recipients: agrees || is_exact }));
        }
    }
    found.into_iter().min_by_key(|(merit, _)| *merit).map(|(_, header)| header)
}

/// False for what a person's row might hold in place of a contact, such as "no email" or
/// "ann.mail.example".
fn may_be_heading(cell: &str) -> bool {
    let cell = cell::bare(cell).to_lowercase();
    let first_word = cell.split([' ', '-', '_']).next().unwrap_or_default();
    let is_denial =
        is_among(first_word, "no not without keine") || cell.starts_with(['无', '没', '未']);
    let is_mistyped = cell.contains(" at ")
        || (Kind::Contact.is_attempted_by(&cell) && Heading::read(&cell).owner != Owner::Customer);
    !(cell::is_placeholder(&cell) || is_denial || is_mistyped || cell.contains('@'))
}
