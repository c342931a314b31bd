//! Reads a list of branches' names, from a file or from pasted text.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::{
    Unreadable, cell,
    formats::ListFile,
    line::Line,
    name_column::{self, NameColumn},
};

/// The most rows that a list may have, repeats included.
const MAX_LINES: usize = 20_000;
const MAX_SHEETS_TRIED: usize = 50;
/// A name is cut here, which is well past what a branch may be called.
const MAX_CHARS: usize = 200;
/// These are in the order of a text file's readings.
const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
/// The reading by tabs, which leaves a line of plain text whole.
const BY_TABS: usize = 2;
const TOTALS: &str = "total totals grandtotal 合计 总计 小计";

#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Names {
    /// Each row's number, as a spreadsheet shows it, and its name, which may be empty.
    pub rows: Vec<(u32, String)>,
    /// The number of rows that were left out as titles, headers or totals.
    pub headings: u32,
}

/// Reads the names in a file. A hostile file can use any amount of memory: run this in a process
/// that has a limit.
pub fn read(path: &Path, country: &str) -> Result<Names, Unreadable> {
    let mut file = ListFile::open(path, country)?;
    let is_text = matches!(file, ListFile::Delimited(_));
    let mut readings = Vec::new();
    for reading in 0..file.readings().min(MAX_SHEETS_TRIED) {
        let mut lines = Vec::new();
        let outcome = file.each_line(reading, &mut |line| {
            lines.push(line);
            Ok(lines.len() <= MAX_LINES)
        });
        readings.push((lines, outcome));
    }
    let all: Vec<&[Line]> = readings.iter().map(|(lines, _)| lines.as_slice()).collect();
    let best = if is_text { best_separator(&all) } else { best_sheet(&all) };
    let (lines, outcome) = readings.get(best).ok_or(Unreadable::Empty)?;
    outcome.clone()?;
    names(lines)
}

/// Reads names that were pasted, one to a line, or as the rows of a table.
pub fn read_pasted(text: &str) -> Result<Names, Unreadable> {
    let split = |separator: char| -> Vec<Line> {
        let line = |(number, row): (u32, &str)| Line {
            number,
            cells: row.split(separator).map(|it| unquoted(it).to_owned()).collect(),
        };
        (1..).zip(text.lines()).map(line).filter(|it| it.filled() > 0).take(MAX_LINES + 1).collect()
    };
    let readings = SEPARATORS.map(split);
    names(&readings[best_separator(&readings.each_ref().map(Vec::as_slice))])
}

fn unquoted(cell: &str) -> &str {
    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell)
}

/// Chooses the separator that splits a header, else one that splits most lines. A comma that a
/// space follows is part of a name, such as "Main Street, Dover".
fn best_separator(readings: &[&[Line]]) -> usize {
    let header_width = |at: usize| name_column::header(readings[at]).map(|(line, _)| line.filled());
    let splits = |at: &usize| {
        let is_split = |line: &&Line| {
            line.cells.len() > 1 && !(SEPARATORS[*at] == ',' && line.cell(1).starts_with(' '))
        };
        let count = readings[*at].iter().filter(is_split).count();
        count > 0 && count * 2 >= readings[*at].len()
    };
    let order = [BY_TABS, 1, 3, 0];
    let by_header = order.into_iter().find(|at| header_width(*at).is_some_and(|width| width > 1));
    by_header.or_else(|| order.into_iter().find(splits)).unwrap_or(BY_TABS)
}

/// Chooses the first sheet that has a header over some rows, else the first of the longest.
fn best_sheet(sheets: &[&[Line]]) -> usize {
    let has_list = |lines: &&[Line]| {
        name_column::header(lines)
            .is_some_and(|(header, _)| lines.last().is_some_and(|last| last.number > header.number))
    };
    let longest = || (0..sheets.len()).rev().max_by_key(|at| sheets[*at].len());
    sheets.iter().position(has_list).or_else(longest).unwrap_or(0)
}

fn names(lines: &[Line]) -> Result<Names, Unreadable> {
    if lines.len() > MAX_LINES {
        return Err(Unreadable::TooManyRows { max: MAX_LINES as u32 });
    }
    let NameColumn { index, last_heading_row, heading } = name_column::find(lines);
    let mut names = Names::default();
    for line in lines {
        let name = tidy(line.cell(index));
        let first_cell = line.cells.iter().find(|it| !it.trim().is_empty());
        let is_totals = first_cell.is_some_and(|it| cell::is_among(&cell::compact(it), TOTALS));
        if line.number <= last_heading_row || is_totals || heading == Some(line.cell(index)) {
            names.headings += 1;
        } else if line.cells.iter().any(|it| !tidy(it).is_empty()) {
            names.rows.push((line.number, name));
        }
    }
    if names.rows.is_empty() { Err(Unreadable::Empty) } else { Ok(names) }
}

/// Puts a cell on one line, and drops the separators that a spreadsheet's empty columns leave.
fn tidy(cell: &str) -> String {
    let words = Vec::from_iter(cell.trim().trim_matches(SEPARATORS).split_whitespace());
    words.join(" ").chars().take(MAX_CHARS).collect()
}
