//! Reads Excel's XML 2003 workbooks, which many systems save under the name `.xls`.

use calamine::Data;
use quick_xml::{
    Reader,
    escape::unescape,
    events::{BytesStart, Event},
    name::QName,
};

use super::{workbook, xml};
use crate::{Unreadable, line::Sheet};

/// A worksheet whose end has not been reached.
#[derive(Default)]
struct OpenSheet {
    sheet: Sheet,
    is_hidden: bool,
    /// The empty rows that the last row stands for, besides itself.
    repeats: u32,
    column: u32,
    next_column: u32,
}

/// Returns the worksheets that are not hidden.
pub fn sheets(document: &str) -> Result<Vec<Sheet>, Unreadable> {
    let mut reader = Reader::from_str(document.trim_start());
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let (mut sheets, mut open) = (Vec::new(), OpenSheet::default());
    loop {
        match reader.read_event().map_err(Unreadable::broken)? {
            Event::Start(tag) => match tag.local_name().into_inner() {
                "Worksheet" => {
                    open = OpenSheet::default();
                    open.sheet.name = xml::attribute(&tag, "Name").unwrap_or_default();
                }
                "Row" => open.start_row(&tag),
                "Cell" => open.start_cell(&tag),
                "Data" => open.write(&tag, text_within(&mut reader, tag.name())?)?,
                "Visible" => {
                    open.is_hidden = text_within(&mut reader, tag.name())?.contains("Hidden");
                }
                // A comment has a `Data` element of its own, which is not the cell's.
                "Comment" => _ = text_within(&mut reader, tag.name())?,
                _ => {}
            },
            Event::End(tag) => match tag.local_name().into_inner() {
                "Worksheet" if !open.is_hidden => sheets.push(std::mem::take(&mut open).sheet),
                "Workbook" => return Ok(sheets),
                _ => {}
            },
            Event::Eof => return Err(cut_short()),
            _ => {}
        }
    }
}

impl OpenSheet {
    fn start_row(&mut self, tag: &BytesStart) {
        let next = self.sheet.last_row().saturating_add(self.repeats).saturating_add(1);
        let number = xml::number(tag, "Index").unwrap_or(0).max(next);
        self.sheet.start_row(number, xml::is_true(tag, "Hidden"));
        (self.repeats, self.next_column) = (xml::number(tag, "Span").unwrap_or(0), 0);
    }

    fn start_cell(&mut self, tag: &BytesStart) {
        self.column = xml::number(tag, "Index").map_or(self.next_column, |n| n.saturating_sub(1));
        let merged = xml::number(tag, "MergeAcross").unwrap_or(0);
        self.next_column = self.column.saturating_add(merged).saturating_add(1);
    }

    fn write(&mut self, data: &BytesStart, text: String) -> Result<(), Unreadable> {
        let is_number = xml::attribute(data, "Type").is_some_and(|kind| kind == "Number");
        let number = text.trim().parse().ok().filter(|_| is_number);
        let text = number.map_or(text, |number| workbook::text(Data::Float(number)));
        self.sheet.write(self.column as usize, &text)
    }
}

/// Reads up to the end of an element, and returns its text without the tags that format it.
fn text_within(reader: &mut Reader<&[u8]>, element: QName) -> Result<String, Unreadable> {
    let mut text = String::new();
    loop {
        match reader.read_event().map_err(Unreadable::broken)? {
            Event::Text(part) => text.push_str(&part),
            Event::CData(part) => text.push_str(&part),
            Event::GeneralRef(name) => {
                let reference = format!("&{};", &*name);
                text.push_str(unescape(&reference).as_deref().unwrap_or(&reference));
            }
            Event::End(tag) if tag.name() == element => return Ok(text),
            Event::Eof => return Err(cut_short()),
            _ => {}
        }
    }
}

fn cut_short() -> Unreadable {
    Unreadable::broken("it ends inside the workbook")
}
