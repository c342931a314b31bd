//! Chooses the sheet of a workbook, or the separator of a text file, that holds the list.

use std::cmp::Reverse;

use crate::{
    Choice, Unreadable,
    formats::ListFile,
    layout::{self, Layout},
    line::Line,
    phone::Country,
};

/// The layout is detected from this many lines at the top.
const HEAD_LINES: usize = 100;
const MAX_SHEETS_TRIED: usize = 50;

/// The index of a sheet or a separator, with the layout that it gives.
type Reading = (usize, Layout);

/// Chooses how to read a file: the sheet that the merchant picked, else the first that looks most
/// like a list, or for text, the separator that makes sense of the most rows. Also returns the
/// other sheets that hold a list.
pub fn best_reading(
    file: &mut ListFile,
    choice: &Choice,
    country: Country,
) -> Result<(Reading, Vec<Reading>), Unreadable> {
    let is_text = matches!(file, ListFile::Delimited(_));
    let picked = choice.sheet.filter(|_| !is_text);
    if picked.is_some_and(|sheet| sheet >= file.readings()) {
        return Err(Unreadable::NoSuchSheet);
    }
    let may_be_read = |reading: usize| picked.is_none_or(|sheet| sheet == reading);
    let (mut found, mut first_error) = (Vec::new(), None);
    for reading in (0..file.readings()).filter(|at| *at < MAX_SHEETS_TRIED || picked == Some(*at)) {
        let mut head: Vec<Line> = Vec::new();
        let outcome = file.each_line(reading, &mut |line| {
            head.push(line);
            Ok(head.len() < HEAD_LINES)
        });
        // A fault further down is met again, and reported, when the list is read in full.
        first_error = first_error.or(outcome.err().filter(|_| may_be_read(reading)));
        if !head.is_empty() {
            found.push((reading, layout::find(&head, None, country, choice.as_members), head));
        }
    }
    found.sort_by_key(|(_, layout, _)| {
        // A separator that splits the header is the right one, even if another finds more people.
        let splits_header =
            is_text && layout.headings.iter().filter(|heading| !heading.is_empty()).count() > 1;
        let fit = is_text.then_some((layout.recognised, layout.headings.len()));
        Reverse((splits_header, layout.recognised > 0, layout.is_named_by_header, fit))
    });
    let best = found.iter().position(|(reading, ..)| may_be_read(*reading));
    match (best.map(|at| found.remove(at)), first_error) {
        (Some((_, Layout { refusal: Some(Unreadable::NoColumn), .. }, _)) | None, Some(error)) => {
            Err(error)
        }
        (Some((reading, _, head)), _) => {
            found.retain(|(_, layout, _)| !is_text && layout.recognised > 0);
            let others = found.into_iter().map(|(sheet, layout, _)| (sheet, layout)).collect();
            Ok(((reading, layout::find(&head, choice.column, country, choice.as_members)), others))
        }
        (None, None) => Err(Unreadable::Empty),
    }
}
