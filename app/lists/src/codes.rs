//! Reads the discount codes that a web store or a till has exported, exactly as they are written.

use std::{cmp::Reverse, path::Path};

use dibs_domain::{
    own_code::{Fault, MAX_BYTES},
    text,
};
use serde::{Deserialize, Serialize};

use crate::{MAX_ROWS, Unreadable, code_column::CodeColumn, formats::ListFile, line::Line};

/// The column is found from this many lines at the top.
const HEAD_LINES: usize = 100;
const MAX_SHEETS_TRIED: usize = 50;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CodeRow {
    /// The row number, as a spreadsheet shows it.
    pub number: u32,
    /// The code, or the start of a cell that holds none.
    pub code: String,
    /// Why the cell is no code, if it is none.
    pub fault: Option<Fault>,
    /// Whether the code has been used, if the file says.
    pub is_used: Option<bool>,
    /// True if the file says that the code has expired or is switched off.
    pub is_inactive: bool,
}

/// Passes each row of a file to `take`. A file that is refused yields no row, since it is read to its
/// end first. A hostile file can use any amount of memory: run this in a process that has a limit.
pub fn read(path: &Path, country: &str, mut take: impl FnMut(CodeRow)) -> Result<(), Unreadable> {
    let mut file = ListFile::open(path, country)?;
    let (reading, column) = best_reading(&mut file)?;
    // Files that were joined have their header more than once.
    let is_row = |line: &Line| match &column.header {
        Some((row, heading)) => line.number > *row && line.cell(column.index) != heading.as_str(),
        None => true,
    };
    let mut rows = 0;
    file.each_line(reading, &mut |line| {
        rows += u32::from(is_row(&line));
        if rows > MAX_ROWS { Err(Unreadable::TooManyRows { max: MAX_ROWS }) } else { Ok(true) }
    })?;
    if rows == 0 {
        return Err(Unreadable::Empty);
    }
    file.each_line(reading, &mut |line| {
        if is_row(&line) {
            take(row(&line, &column));
        }
        Ok(true)
    })
}

/// Chooses the sheet, or the separator of a text file, that holds the codes.
fn best_reading(file: &mut ListFile) -> Result<(usize, CodeColumn), Unreadable> {
    let is_text = matches!(file, ListFile::Delimited(_));
    let (mut found, mut first_error, mut lines, mut is_table) = (Vec::new(), None, 0, false);
    for reading in 0..file.readings().min(MAX_SHEETS_TRIED) {
        let mut head: Vec<Line> = Vec::new();
        let outcome = file.each_line(reading, &mut |line| {
            head.push(line);
            Ok(head.len() < HEAD_LINES)
        });
        first_error = first_error.or(outcome.err());
        lines += head.len();
        match CodeColumn::find(&head) {
            Some(column) => found.push((reading, column, head)),
            None => is_table |= !head.is_empty(),
        }
    }
    // Another separator would read each row of an unknown table as one code.
    found.retain(|(_, column, _)| !(is_text && is_table && column.width == 1));
    found.sort_by_key(|(_, column, head)| {
        // The right separator splits no code, and takes the empty columns off the lines' ends.
        let split = head.iter().filter(|line| line.filled() > 1).count();
        let bytes: usize = head.iter().flat_map(|line| &line.cells).map(String::len).sum();
        let fit = is_text.then_some((Reverse(column.width), split, bytes));
        (column.header.is_none(), fit)
    });
    // Codes that run on in a second sheet would be left out unnoticed.
    if let [(first, one, _), (second, other, _), ..] = &found[..]
        && !is_text
        && one.header.is_some() == other.header.is_some()
    {
        let names = file.sheet_names();
        let [first, second] = [*first, *second].map(|sheet| names[sheet].clone());
        return Err(Unreadable::AmbiguousSheets { first, second });
    }
    let refusal = if lines == 0 { Unreadable::Empty } else { Unreadable::NoColumn };
    let (reading, column, _) = found.into_iter().next().ok_or(first_error.unwrap_or(refusal))?;
    Ok((reading, column))
}

fn row(line: &Line, column: &CodeColumn) -> CodeRow {
    let code = unwrapped(line.cell(column.index));
    let is_foreign = |c: char| c.is_control() || c == char::REPLACEMENT_CHARACTER;
    // In a list of one column, a second cell means that a separator has cut the code short.
    let is_cut = column.width == 1 && line.filled() > 1;
    let fault = if code.is_empty() || code.len() > MAX_BYTES || code.contains(is_foreign) || is_cut
    {
        Some(Fault::Invalid)
    } else {
        is_rounded(code).then_some(Fault::LostDigits)
    };
    CodeRow {
        number: line.number,
        code: code.chars().take(MAX_BYTES).collect(),
        fault,
        is_used: column.is_used(line),
        is_inactive: column.is_inactive(line),
    }
}

/// Takes off the space around a cell, and the marks that make a spreadsheet keep digits as text.
fn unwrapped(cell: &str) -> &str {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || text::is_invisible(c));
    let in_formula = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    let after_mark = cell.strip_prefix(['\'', '`']).filter(|rest| is_digits(rest));
    in_formula.or(after_mark).unwrap_or(cell)
}

/// True for a number in scientific notation, such as `1.23457E+11`. `12E45` may be a real code.
fn is_rounded(code: &str) -> bool {
    let Some((digits, power)) = code.split_once('E') else { return false };
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, "0"));
    let is_number = whole.len() == 1
        && [whole, fraction, power.trim_start_matches('+')].into_iter().all(is_digits);
    is_number && code.contains(['.', '+'])
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
