//! Writes workbooks of any length in constant memory.

use std::{io, path::Path};

use rust_xlsxwriter::{Format, FormatAlign, XlsxError};

use crate::write_errors::catch;

/// Excel allows this many rows in a sheet, and `MAX_CELL_CHARS` characters in a cell.
const ROWS_A_SHEET: u32 = 1_048_576;
const MAX_CELL_CHARS: usize = 32_767;

/// Writes an xlsx file row by row. A cell is text unless it is given as a number, so an id keeps
/// its digits and nothing is ever taken for a formula.
pub struct Workbook {
    book: rust_xlsxwriter::Workbook,
    headings: Vec<String>,
    rows_a_sheet: u32,
    sheet: usize,
    next_row: u32,
}

impl Workbook {
    pub fn new(headings: Vec<String>) -> io::Result<Self> {
        Self::with_sheets_of(ROWS_A_SHEET, headings)
    }

    pub fn with_sheets_of(rows_a_sheet: u32, headings: Vec<String>) -> io::Result<Self> {
        let mut book = Self {
            book: rust_xlsxwriter::Workbook::new(),
            headings,
            rows_a_sheet,
            sheet: 0,
            next_row: 0,
        };
        catch(|| book.start_sheet())?;
        Ok(book)
    }

    pub fn push(&mut self, cells: &[String]) -> io::Result<()> {
        self.push_with(cells, &[])
    }

    /// Appends a row of text cells followed by numbers. When a sheet is full, it starts a new one
    /// with the same headings.
    pub fn push_with(&mut self, cells: &[String], numbers: &[f64]) -> io::Result<()> {
        catch(|| self.write_row(cells, numbers))
    }

    pub fn save(mut self, path: &Path) -> io::Result<()> {
        catch(|| self.book.save(path))
    }

    fn write_row(&mut self, cells: &[String], numbers: &[f64]) -> Result<(), XlsxError> {
        if self.next_row == self.rows_a_sheet {
            self.sheet += 1;
            self.start_sheet()?;
        }
        let sheet = self.book.worksheet_from_index(self.sheet)?;
        for (column, cell) in (0..).zip(cells) {
            let end = cell.char_indices().nth(MAX_CELL_CHARS).map_or(cell.len(), |(at, _)| at);
            sheet.write_string(self.next_row, column, &cell[..end])?;
        }
        for (column, number) in (cells.len() as u16..).zip(numbers) {
            sheet.write_number_with_format(self.next_row, column, *number, &number_format())?;
        }
        self.next_row += 1;
        Ok(())
    }

    fn start_sheet(&mut self) -> Result<(), XlsxError> {
        // The text format keeps a phone number as it is typed when the merchant corrects it.
        let (text, bold) = (Format::new().set_num_format("@"), Format::new().set_bold());
        self.book.register_format(&text);
        self.book.register_format(&bold);
        self.book.register_format(&number_format());
        let sheet = self.book.add_worksheet_with_constant_memory()?;
        sheet.set_freeze_panes(1, 0)?;
        for (column, heading) in (0..).zip(&self.headings) {
            sheet.set_column_width(column, 24)?.set_column_format(column, &text)?;
            sheet.write_string_with_format(0, column, heading, &bold)?;
        }
        self.next_row = 1;
        Ok(())
    }
}

/// Returns the format for numeric cells, which would otherwise take their column's text format.
fn number_format() -> Format {
    Format::new().set_align(FormatAlign::Right)
}

/// Returns a column's spreadsheet name, such as `A` for 0.
pub fn column_name(column: usize) -> String {
    rust_xlsxwriter::column_number_to_name(column as u16)
}
