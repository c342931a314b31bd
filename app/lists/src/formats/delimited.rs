//! Reads CSV and other delimited text, with rows numbered as a spreadsheet would show them.

use std::io::{BufRead, BufReader, Read};

use csv_core::{ReadRecordResult, ReaderBuilder};

use super::text_file::TextFile;
use crate::{
    MAX_COLUMNS, MAX_ROW_BYTES, Unreadable,
    line::{Line, Sink},
};

pub const SEPARATORS: [u8; 4] = *b",;\t|";

pub fn each_line(file: &TextFile, separator: u8, sink: Sink) -> Result<(), Unreadable> {
    // With a line end added, only a quote that never closes can run into the end of the file.
    let text = file.reader()?.chain(&b"\n"[..]);
    let mut input = BufReader::with_capacity(1 << 16, text);
    let mut parser = ReaderBuilder::new().delimiter(separator).build();
    let (mut bytes, mut ends) = (vec![0; MAX_ROW_BYTES], vec![0; MAX_COLUMNS]);
    let (mut number, mut last_byte, mut raw) = (0_u32, b'\n', Vec::new());
    loop {
        // The parser would skip empty lines silently, so they are counted here.
        while let Some(&byte @ (b'\r' | b'\n')) = input.fill_buf()?.first() {
            number = number.saturating_add(u32::from((last_byte, byte) != (b'\r', b'\n')));
            last_byte = byte;
            input.consume(1);
        }
        if input.fill_buf()?.is_empty() {
            return Ok(());
        }
        number = number.saturating_add(1);
        let (mut written, mut fields) = (0, 0);
        raw.clear();
        loop {
            let chunk = input.fill_buf()?;
            if chunk.is_empty() {
                return Err(Unreadable::UnclosedQuote { row: number });
            }
            let (result, read, wrote, ended) =
                parser.read_record(chunk, &mut bytes[written..], &mut ends[fields..]);
            last_byte = chunk[..read].last().copied().unwrap_or(last_byte);
            raw.extend_from_slice(&chunk[..read]);
            input.consume(read);
            (written, fields) = (written + wrote, fields + ended);
            match result {
                ReadRecordResult::InputEmpty => {}
                ReadRecordResult::Record | ReadRecordResult::End => break,
                _ => return Err(Unreadable::RowTooLarge { row: number }),
            }
        }
        // Some exports leave a stray NUL in a row. More than one means a binary file.
        if bytes[..written].iter().filter(|byte| **byte == 0).count() > 1 {
            return Err(Unreadable::NotAList);
        }
        if has_stray_quote(&raw, separator) {
            return Err(Unreadable::UnclosedQuote { row: number });
        }
        let starts = [0].into_iter().chain(ends.iter().copied());
        let cell = |(start, end): (usize, &usize)| {
            String::from_utf8_lossy(&bytes[start..*end]).into_owned()
        };
        if !sink(Line { number, cells: starts.zip(&ends[..fields]).map(cell).collect() })? {
            return Ok(());
        }
    }
}

/// True if a quoted cell spans lines and its closing quote is not at the cell's end. The parser
/// accepts that, but it means that a stray quote has swallowed the rows up to the opening quote of
/// a later cell.
fn has_stray_quote(record: &[u8], separator: u8) -> bool {
    let (mut bytes, mut at_start) = (record.iter().copied().peekable(), true);
    while let Some(byte) = bytes.next() {
        if at_start && byte == b'"' {
            let mut spans_lines = false;
            while let Some(inner) =
                bytes.next().filter(|inner| *inner != b'"' || bytes.next_if_eq(&b'"').is_some())
            {
                spans_lines |= matches!(inner, b'\r' | b'\n');
            }
            if spans_lines
                && bytes.peek().is_some_and(|next| ![separator, b'\r', b'\n'].contains(next))
            {
                return true;
            }
        }
        at_start = byte == separator;
    }
    false
}
