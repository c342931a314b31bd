//! Reads the tables of a web page, which many systems save under the name `.xls`.

use std::borrow::Cow;

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use crate::{MAX_COLUMNS, Unreadable, line::Sheet};

/// A table whose end has not been reached.
#[derive(Default)]
struct OpenTable {
    sheet: Sheet,
    /// The column of the cell that text goes into, if a cell is open.
    open_cell: Option<usize>,
    /// For each column, the number of the last row that a cell covers. A merged cell pushes the
    /// cells of later rows to its right.
    covered_to: Vec<u32>,
    next_column: usize,
}

/// Returns a sheet for each table. They are named by number, if there are several.
pub fn tables(page: &str) -> Result<Vec<Sheet>, Unreadable> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let (mut open, mut sheets) = (Vec::<OpenTable>::new(), Vec::new());
    for Ok(token) in Tokenizer::new_with_emitter(page, emitter) {
        match (token, open.last_mut()) {
            (Token::StartTag(tag), _) if tag.name == b"table" => open.push(OpenTable::default()),
            (Token::StartTag(tag), Some(table)) => table.start(&tag)?,
            (Token::String(text), Some(table)) => {
                // A line end in the source is only a space on the page.
                table.write(&String::from_utf8_lossy(&text).replace(['\r', '\n', '\t'], " "))?;
            }
            (Token::EndTag(tag), Some(table)) => match &tag.name[..] {
                b"td" | b"th" | b"tr" => table.open_cell = None,
                b"table" => sheets.extend(open.pop().map(|table| table.sheet)),
                b"body" | b"html" => sheets.extend(open.drain(..).map(|table| table.sheet)),
                _ => {}
            },
            _ => {}
        }
    }
    if !open.is_empty() {
        return Err(Unreadable::broken("it ends inside a table"));
    }
    if sheets.is_empty() {
        return Err(Unreadable::NotAList);
    }
    if sheets.len() > 1 {
        (1..)
            .zip(&mut sheets)
            .for_each(|(number, sheet): (u32, _)| sheet.name = number.to_string());
    }
    Ok(sheets)
}

impl OpenTable {
    fn start(&mut self, tag: &StartTag<()>) -> Result<(), Unreadable> {
        match &tag.name[..] {
            b"tr" => {
                let style = attribute(tag, "style").unwrap_or_default().to_lowercase();
                self.start_row(style.replace(' ', "").contains("display:none"));
            }
            b"td" | b"th" => self.start_cell(tag)?,
            b"br" | b"p" | b"div" | b"li" => self.write("\n")?,
            _ => {}
        }
        Ok(())
    }

    fn start_row(&mut self, is_hidden: bool) {
        self.sheet.start_row(self.sheet.last_row().saturating_add(1), is_hidden);
        (self.open_cell, self.next_column) = (None, 0);
    }

    fn start_cell(&mut self, tag: &StartTag<()>) -> Result<(), Unreadable> {
        if self.sheet.lines.is_empty() {
            self.start_row(false);
        }
        let row = self.sheet.last_row();
        let span = |name| attribute(tag, name).and_then(|n| n.trim().parse().ok()).unwrap_or(1_u16);
        let covered = self.covered_to.iter().skip(self.next_column).take_while(|to| **to >= row);
        let column = self.next_column + covered.count();
        if column >= MAX_COLUMNS {
            return Err(Unreadable::RowTooLarge { row });
        }
        let end = MAX_COLUMNS.min(column + usize::from(span("colspan").max(1)));
        self.covered_to.resize(self.covered_to.len().max(end), 0);
        self.covered_to[column..end].fill(row.saturating_add(span("rowspan").into()) - 1);
        (self.open_cell, self.next_column) = (Some(column), end);
        Ok(())
    }

    fn write(&mut self, text: &str) -> Result<(), Unreadable> {
        self.open_cell.map_or(Ok(()), |column| self.sheet.write(column, text))
    }
}

fn attribute<'a>(tag: &'a StartTag<()>, name: &str) -> Option<Cow<'a, str>> {
    tag.attributes.get(name.as_bytes()).map(|value| String::from_utf8_lossy(value))
}
