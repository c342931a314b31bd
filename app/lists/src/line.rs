//! A line of text cells, which is what every file format is read into.

use crate::Unreadable;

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

    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.trim().is_empty()).count()
    }
}

/// A callback that takes a line, and returns whether it wants another.
pub type Sink<'a> = &'a mut dyn FnMut(Line) -> Result<bool, Unreadable>;
