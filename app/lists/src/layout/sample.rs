//! The first rows of a list, from which what each column holds is judged.

use crate::{
    cell,
    line::Line,
    phone::Country,
    recipient::{Kind, evident_contact},
};

#[derive(Clone, Copy)]
pub struct Sample<'a> {
    pub lines: &'a [Line],
    pub country: Country,
}

/// Counts a column's filled cells, and those of them that are addresses or numbers beyond doubt.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub filled: usize,
    pub addresses: usize,
    pub phones: usize,
}

impl Sample<'_> {
    /// Returns a column's bare cells, without the empty ones and the placeholders.
    pub fn filled(&self, column: usize) -> impl Iterator<Item = String> {
        let cells = self.lines.iter().map(move |line| cell::bare(line.cell(column)));
        cells.filter(|cell| !cell::is_placeholder(cell))
    }

    /// Returns the fraction of a column's filled cells that are valid for `kind`.
    pub fn share(&self, column: usize, kind: Kind) -> f32 {
        let good = self.filled(column).filter_map(|cell| kind.first_valid(&cell, self.country));
        good.count() as f32 / self.filled(column).count().max(1) as f32
    }

    pub fn tally(&self, column: usize) -> Tally {
        let mut tally = Tally::default();
        for cell in self.filled(column) {
            tally.filled += 1;
            match evident_contact(&cell, self.country) {
                Some(contact) if contact.is_email() => tally.addresses += 1,
                Some(_) => tally.phones += 1,
                None => {}
            }
        }
        tally
    }
}
