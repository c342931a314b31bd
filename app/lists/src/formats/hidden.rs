//! Finds the hidden rows of a workbook's sheet, which the library that reads its cells does not
//! report. `sheet` is the sheet's position among all of them, hidden ones included.

use std::{
    fs::File,
    io::{self, BufReader, Read},
};

use quick_xml::{
    Reader,
    events::{BytesStart, Event},
};
use zip::ZipArchive;

use super::xml;
use crate::{Unreadable, line::HiddenRows};

type Zip = ZipArchive<BufReader<File>>;

pub fn in_xlsx(file: BufReader<File>, sheet: usize) -> Result<HiddenRows, Unreadable> {
    let mut zip = Zip::new(file).map_err(Unreadable::broken)?;
    let (mut ids, mut target) = (Vec::new(), None);
    each_tag(&mut zip, "workbook.xml", |name, tag| {
        ids.extend((name == "sheet").then(|| xml::attribute(tag, "id")));
    })?;
    let id = ids.into_iter().nth(sheet).flatten();
    each_tag(&mut zip, "workbook.xml.rels", |name, tag| {
        if name == "Relationship" && xml::attribute(tag, "Id") == id {
            target = xml::attribute(tag, "Target");
        }
    })?;
    let (mut hidden, mut row) = (HiddenRows::default(), 0_u32);
    let Some(target) = target else { return Ok(hidden) };
    each_tag(&mut zip, target.trim_start_matches(['.', '/']), |name, tag| {
        if name == "row" {
            row = xml::number(tag, "r").unwrap_or(row.saturating_add(1));
            if xml::is_true(tag, "hidden") {
                hidden.add(row..=row);
            }
        }
    })?;
    Ok(hidden)
}

pub fn in_ods(file: BufReader<File>, sheet: usize) -> Result<HiddenRows, Unreadable> {
    let mut zip = Zip::new(file).map_err(Unreadable::broken)?;
    let (mut hidden, mut tables, mut row) = (HiddenRows::default(), 0, 0_u32);
    each_tag(&mut zip, "content.xml", |name, tag| match name {
        "table" if xml::attribute(tag, "name").is_some() => tables += 1,
        "table-row" if tables == sheet + 1 => {
            let first = row.saturating_add(1);
            row = row.saturating_add(xml::number(tag, "number-rows-repeated").unwrap_or(1));
            if xml::attribute(tag, "visibility").is_some_and(|value| value != "visible") {
                hidden.add(first..=row);
            }
        }
        _ => {}
    })?;
    Ok(hidden)
}

/// Passes each opening tag of a zipped XML part to `visit`, with its name. The part is the one
/// with the shortest path that ends in `path`.
fn each_tag(
    zip: &mut Zip,
    path: &str,
    mut visit: impl FnMut(&str, &BytesStart),
) -> Result<(), Unreadable> {
    let (path, names) = (path.to_lowercase(), zip.file_names().flatten());
    let found = names.filter(|name| name.to_lowercase().replace('\\', "/").ends_with(&path));
    let Some(name) = found.min_by_key(|name| name.len()).map(String::from) else { return Ok(()) };
    let part = zip.by_name(&name).map_err(Unreadable::broken)?;
    let (mut reader, mut buffer) = (Reader::from_reader(BufReader::new(part)), Vec::new());
    reader.config_mut().check_end_names = false;
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(Unreadable::broken)? {
            Event::Start(tag) | Event::Empty(tag) => visit(tag.local_name().into_inner(), &tag),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

/// The types of the xls records that matter here, and the flag of a hidden row.
const END_RECORD: u16 = 0x000A;
const SHEET_RECORD: u16 = 0x0085;
const ROW_RECORD: u16 = 0x0208;
const ZERO_HEIGHT: u8 = 0x20;

pub fn in_xls(file: BufReader<File>, sheet: usize) -> io::Result<HiddenRows> {
    let (mut container, mut bytes) = (cfb::CompoundFile::open(file)?, Vec::new());
    let stream = container.open_stream("Workbook").or_else(|_| container.open_stream("Book"));
    stream?.read_to_end(&mut bytes)?;
    // A sheet's record starts with the offset at which that sheet's own records begin.
    let offset = records(&bytes, SHEET_RECORD).nth(sheet).and_then(<[u8]>::first_chunk);
    let own = offset.and_then(|offset| bytes.get(u32::from_le_bytes(*offset) as usize..));
    let mut hidden = HiddenRows::default();
    for record in records(own.unwrap_or_default(), ROW_RECORD) {
        if record.get(12).is_some_and(|flags| flags & ZERO_HEIGHT != 0) {
            let row = u32::from(u16::from_le_bytes([record[0], record[1]])) + 1;
            hidden.add(row..=row);
        }
    }
    Ok(hidden)
}

/// Returns the contents of the records of one type, up to the first end record.
fn records(mut bytes: &[u8], wanted: u16) -> impl Iterator<Item = &[u8]> {
    let all = std::iter::from_fn(move || {
        let (&[a, b, c, d], rest) = bytes.split_first_chunk()?;
        let (content, rest) = rest.split_at_checked(u16::from_le_bytes([c, d]).into())?;
        bytes = rest;
        Some((u16::from_le_bytes([a, b]), content))
    });
    all.take_while(|(kind, _)| *kind != END_RECORD)
        .filter_map(move |(kind, content)| (kind == wanted).then_some(content))
}
