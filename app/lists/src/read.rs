//! Reads a list from top to bottom. Each row yields a recipient who has not appeared before, or a
//! fault.

use std::{collections::HashSet, path::Path};

use crate::{
    Choice, DetectedLayout, Fault, MAX_INFLATED_BYTES, MAX_ROW_BYTES, MAX_ROWS, Row, Unreadable,
    duplicates::Seen, formats::ListFile, line::Line, person, phone::Country, sheets,
    totals::Totals,
};

const MAX_HEADING_CHARS: usize = 200;
/// The most people whose refusal of marketing may come only on a later row than their first.
const MAX_OPTED_OUT_LATER: u32 = 100_000;

/// Reads a list, and passes each row to `take`. It fills in `survey` even when the file is then
/// refused, so that the merchant can pick a sheet or a column. A hostile file can use any amount of
/// memory: run this in a process that has a limit.
pub fn read(
    path: &Path,
    country: &str,
    choice: &Choice,
    survey: &mut DetectedLayout,
    mut take: impl FnMut(Row),
) -> Result<(), Unreadable> {
    let mut file = ListFile::open(path, country)?;
    let country: Country = country.to_uppercase().parse().ok();
    survey.sheets = file.sheet_names();
    let ((reading, layout), others) = sheets::best_reading(&mut file, choice, country)?;
    survey.other_lists = others.iter().map(|(sheet, _)| *sheet).collect();
    survey.sheet = if survey.sheets.is_empty() { 0 } else { reading };
    survey.headings =
        layout.headings.iter().map(|h| h.chars().take(MAX_HEADING_CHARS).collect()).collect();
    // Sheets with the same headings may be one list that ran on, and sending half of it would pass
    // unnoticed.
    let twin = others.iter().find(|(_, other)| other.headings == layout.headings);
    if let (Some((twin, _)), None) = (twin, choice.sheet) {
        let [first, second] = [reading, *twin].map(|sheet| survey.sheets[sheet].clone());
        return Err(Unreadable::AmbiguousSheets { first, second });
    }
    if let Some(refusal) = &layout.refusal {
        return Err(refusal.clone());
    }
    survey.ignored_columns = layout.ignored_columns.clone();

    let hidden = file.hidden_rows(reading)?;
    let (mut seen, mut size, mut used_columns) = (Seen::default(), Size::default(), HashSet::new());
    let (mut totals, mut opted_out_rows) = (Totals::new(&layout), Vec::new());
    file.each_line(reading, &mut |line| {
        if line.number <= layout.last_heading_row {
            return Ok(true);
        }
        let is_totals = totals.is_next(&line);
        if hidden.contains(line.number) {
            survey.hidden_rows += 1;
            if choice.skip_hidden {
                return Ok(true);
            }
        }
        size.add(&line)?;
        if line.cells.len() > survey.headings.len() {
            survey.headings.resize(line.cells.len(), String::new());
        }
        let (column, mut person) = person::read(&line, &layout, country, is_totals);
        let refuses =
            person.as_ref().is_ok_and(|it| layout.consent.is_refused(&line, &it.recipient));
        let member = person.as_mut().ok().filter(|_| choice.as_members);
        let member = member.and_then(|person| person.make_member(&line, &layout));
        let recipient = person.and_then(|person| seen.once(person, line.number));
        let is_opted_out = refuses && recipient.is_ok();
        match recipient {
            Ok(_) if refuses => opted_out_rows.push(line.number),
            Err(Fault::Duplicate { first_row })
                if refuses && opted_out_rows.binary_search(&first_row).is_err() =>
            {
                survey.opted_out_later.insert(first_row);
            }
            _ => {}
        }
        if survey.opted_out_later.len() > MAX_OPTED_OUT_LATER as usize {
            return Err(Unreadable::TooManyRows { max: MAX_OPTED_OUT_LATER });
        }
        survey.opted_out = (opted_out_rows.len() + survey.opted_out_later.len()) as u32;
        used_columns.insert(column);
        let Line { number, cells } = line;
        take(Row {
            number,
            cells,
            column,
            recipient,
            is_opted_out,
            is_unknown_account: false,
            member,
        });
        Ok(true)
    })?;
    let columns = layout.columns.iter().map(|column| column.index);
    // A member is known by every column, not only by the one that came first in their row.
    let is_used = |column: &usize| choice.as_members || used_columns.contains(column);
    survey.columns = columns.filter(is_used).collect();
    if size.rows == 0 { Err(Unreadable::Empty) } else { Ok(()) }
}

/// How much of a list has been read.
#[derive(Default)]
struct Size {
    rows: u32,
    bytes: u64,
}

impl Size {
    /// Counts a line, and refuses the file if that passes a limit.
    fn add(&mut self, line: &Line) -> Result<(), Unreadable> {
        let bytes = line.cells.iter().map(|cell| cell.len() + 1).sum::<usize>();
        (self.rows, self.bytes) = (self.rows + 1, self.bytes + bytes as u64);
        match () {
            () if self.rows > MAX_ROWS => Err(Unreadable::TooManyRows { max: MAX_ROWS }),
            () if bytes > MAX_ROW_BYTES => Err(Unreadable::RowTooLarge { row: line.number }),
            () if self.bytes > MAX_INFLATED_BYTES => Err(Unreadable::INFLATES),
            () => Ok(()),
        }
    }
}
