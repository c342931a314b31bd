//! Reads a sheet of tracking numbers: a packing list that was filled in, or a carrier's own export.

use std::path::Path;

use dibs_domain::code::CouponCode;
use serde::{Deserialize, Serialize};

use crate::{Unreadable, cell, formats::ListFile, line::Line};

/// The most rows that a sheet may have, besides a few for its title and header.
pub const MAX_ROWS: usize = 5_000;
const MAX_HEADING_ROWS: usize = 20;
const MAX_SHEETS_TRIED: usize = 50;
/// A cell is cut here, which is past the length of any carrier's name or number.
const MAX_CHARS: usize = 120;
/// In a sheet without a header, a cell with this many digits is taken for a tracking number.
const MIN_NUMBER_DIGITS: usize = 6;

// A heading is matched by a part of its letters and digits.
const NUMBER_HEADINGS: &str = "tracking trackno tracknumber parcelno parcelnumber waybill awb \
    consignment sendungsnummer paketnummer suivi seguimiento 运单 運單 快递单号 物流单号 快递号 面单号 追踪 追跡";
const CARRIER_HEADINGS: &str = "carrier courier shippingcompany trackingcompany shippingprovider \
    trackingprovider transporteur versanddienstleister 快递公司 物流公司 承运 物流商";
/// A heading with one of these is about the tracking, but is not over the number or the carrier.
const OTHER_HEADINGS: &str = "url link status date fee cost account email phone notif return \
    链接 状态 时间 电话 通知 退货";

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TrackingRow {
    /// The row's number, as a spreadsheet shows it.
    pub row: u32,
    /// The order's number, or else whatever stands in its place.
    pub order: String,
    pub carrier: String,
    /// It is empty for a parcel that was not filled in.
    pub tracking: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Number,
    Carrier,
}

struct Columns {
    order: usize,
    number: usize,
    carrier: Option<usize>,
    /// The index of the first line below the header.
    start: usize,
}

/// Reads the sheet, or the splitting of a text, that has the most orders. A hostile file can use any
/// amount of memory: run this in a process that has a limit.
pub fn read(path: &Path, country: &str) -> Result<Vec<TrackingRow>, Unreadable> {
    let mut file = ListFile::open(path, country)?;
    let (mut best, mut most) = (Err(Unreadable::NoColumn), 0);
    for reading in 0..file.readings().min(MAX_SHEETS_TRIED) {
        let mut lines = Vec::new();
        let outcome = file.each_line(reading, &mut |line| {
            lines.push(line);
            Ok(lines.len() <= MAX_ROWS + MAX_HEADING_ROWS)
        });
        let Some(columns) = find_columns(&lines) else { continue };
        let rows = rows(&lines, &columns);
        let is_filled = |it: &&TrackingRow| !it.tracking.is_empty();
        // Of two sheets of the same orders, the one that was filled in is meant.
        let score = rows.len() + MAX_ROWS * rows.iter().filter(is_filled).count();
        if score > most {
            let is_cut = rows.len() > MAX_ROWS || lines.len() > MAX_ROWS + MAX_HEADING_ROWS;
            let too_long = Unreadable::TooManyRows { max: MAX_ROWS as u32 };
            (best, most) = (if is_cut { Err(too_long) } else { outcome.map(|()| rows) }, score);
        }
    }
    best
}

/// Finds the orders by the form of their numbers, and the other columns by their headings.
fn find_columns(lines: &[Line]) -> Option<Columns> {
    let width = lines.iter().map(|line| line.cells.len()).max()?;
    let orders_in =
        |at: &usize| lines.iter().filter(|line| order_number(line.cell(*at)).is_some()).count();
    let order = (0..width).rev().max_by_key(orders_in)?;
    let first = lines.iter().position(|line| order_number(line.cell(order)).is_some())?;
    let by_header = |index: usize| {
        let headed = |kind: Kind| {
            (0..width).find(|at| *at != order && kind_of(lines[index].cell(*at)) == Some(kind))
        };
        // A title may speak of tracking too, but is a single cell.
        let number = headed(Kind::Number).filter(|_| lines[index].filled() > 1)?;
        Some(Columns { order, number, carrier: headed(Kind::Carrier), start: index + 1 })
    };
    match first {
        0 => by_content(lines, order, width),
        _ => (0..first).rev().find_map(by_header),
    }
}

/// Guesses the columns of a sheet that has no header, and nothing but orders, numbers and perhaps
/// carriers. In a wider one, a phone number or a SKU could pass for a tracking number.
fn by_content(lines: &[Line], order: usize, width: usize) -> Option<Columns> {
    let has_numbers = |at: &usize| {
        lines.iter().any(|line| cell::digits(line.cell(*at)).count() >= MIN_NUMBER_DIGITS)
    };
    let is_used = |at: &usize| lines.iter().any(|line| !line.cell(*at).trim().is_empty());
    let (numbers, words): (Vec<usize>, Vec<usize>) =
        (0..width).filter(|at| *at != order && is_used(at)).partition(has_numbers);
    let is_plain = numbers.len() == 1 && words.len() <= 1;
    is_plain.then(|| Columns {
        order,
        number: numbers[0],
        carrier: words.first().copied(),
        start: 0,
    })
}

/// Says what a heading is over. Its last word decides between "Tracking carrier" and "Carrier
/// tracking number".
fn kind_of(typed: &str) -> Option<Kind> {
    let heading = cell::compact(typed);
    let has = |words: &str| words.split_whitespace().any(|word| heading.contains(word));
    let ends_as_carrier = CARRIER_HEADINGS.split_whitespace().any(|word| heading.ends_with(word));
    if has(OTHER_HEADINGS) {
        None
    } else if has(NUMBER_HEADINGS) && !ends_as_carrier {
        Some(Kind::Number)
    } else {
        has(CARRIER_HEADINGS).then_some(Kind::Carrier)
    }
}

/// Finds an order's number in a cell, where a word or a `#` may come with it.
fn order_number(typed: &str) -> Option<CouponCode> {
    let bare = cell::bare(typed);
    let pieces = bare.split([' ', '#', ':']);
    let whole = bare.trim_start_matches('#');
    [whole].into_iter().chain(pieces).map(CouponCode::read).find(CouponCode::is_random)
}

/// Undoes a spreadsheet's format for amounts, as in `771,234,567,890.00`.
fn without_number_format(typed: &str) -> String {
    let whole = typed.strip_suffix(".00").or(typed.strip_suffix(".0")).unwrap_or(typed);
    let is_amount = whole.bytes().all(|byte| byte.is_ascii_digit() || byte == b',')
        && whole.split(',').skip(1).all(|group| group.len() == 3);
    if is_amount { whole.replace(',', "") } else { typed.to_owned() }
}

fn rows(lines: &[Line], columns: &Columns) -> Vec<TrackingRow> {
    let text = |line: &Line, at: usize| {
        let bare = cell::bare(&String::from_iter(line.cell(at).trim().chars().take(MAX_CHARS)));
        // A spreadsheet's "#N/A" is what is left of a look-up that found nothing.
        if cell::is_placeholder(&bare) { String::new() } else { bare }
    };
    let row = |line: &Line| {
        let (order, tracking) =
            (order_number(line.cell(columns.order)), text(line, columns.number));
        // A repeated header or a line of totals has neither an order nor a number.
        let is_parcel = order.is_some() || cell::digits(&tracking).count() >= MIN_NUMBER_DIGITS;
        is_parcel.then(|| TrackingRow {
            row: line.number,
            order: order.map_or_else(|| text(line, columns.order), |code| code.spaced()),
            carrier: columns.carrier.map(|at| text(line, at)).unwrap_or_default(),
            tracking: without_number_format(&tracking),
        })
    };
    lines[columns.start..].iter().filter_map(row).collect()
}
