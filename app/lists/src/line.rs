//! A line of text cells, which is what every file format is read into.

use std::ops::RangeInclusive;

use crate::{MAX_COLUMNS, Unreadable};

#[derive(Clone, Debug)]
pub struct Line {
    /// The row number, as a spreadsheet shows it.
    pub number: u32,
    pub cells: Vec<String>,
}

impl Line {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// Returns a cell to write to, and widens the line if need be.
    pub fn cell_mut(&mut self, column: usize) -> Result<&mut String, Unreadable> {
        if column >= MAX_COLUMNS {
            return Err(Unreadable::RowTooLarge { row: self.number });
        }
        self.cells.resize(self.cells.len().max(column + 1), String::new());
        Ok(&mut self.cells[column])
    }

    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.trim().is_empty()).count()
    }
}

/// A callback that takes a line, and returns whether it wants another.
pub type Sink<'a> = &'a mut dyn FnMut(Line) -> Result<bool, Unreadable>;

/// The numbers of a sheet's rows that a filter or a person has hidden.
#[derive(Clone, Default)]
pub struct HiddenRows(Vec<RangeInclusive<u32>>);

impl HiddenRows {
    /// Adds some rows, which must lie below all that were added before.
    pub fn add(&mut self, rows: RangeInclusive<u32>) {
        self.0.push(rows);
    }

    pub fn contains(&self, row: u32) -> bool {
        let next = self.0.partition_point(|rows| *rows.end() < row);
        self.0.get(next).is_some_and(|rows| rows.contains(&row))
    }
}

/// A whole sheet in memory, for the formats that are not streamed.
#[derive(Default)]
pub struct Sheet {
    pub name: String,
    pub lines: Vec<Line>,
    pub hidden: HiddenRows,
}

impl Sheet {
    /// Returns the number of the last row, or 0 if there is none yet.
    pub fn last_row(&self) -> u32 {
        self.lines.last().map_or(0, |line| line.number)
    }

    pub fn start_row(&mut self, number: u32, is_hidden: bool) {
        self.lines.push(Line { number, cells: Vec::new() });
        if is_hidden {
            self.hidden.add(number..=number);
        }
    }

    /// Appends text to a cell of the last row.
    pub fn write(&mut self, column: usize, text: &str) -> Result<(), Unreadable> {
        if let Some(line) = self.lines.last_mut() {
            line.cell_mut(column)?.push_str(text);
        }
        Ok(())
    }
}
