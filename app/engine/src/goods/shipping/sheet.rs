//! Marks orders as shipped from an uploaded sheet of tracking numbers. Each row stands alone, and
//! one that was done before does nothing, so a sheet can be corrected and uploaded again whole.

use std::{collections::HashMap, path::Path};

use dibs_domain::{
    code::CouponCode,
    id::OrderId,
    refusal::{Code, Reason, Refusal},
    shipping::{Tracking, TrackingInput},
    text,
};
use dibs_infra::{Error, Paged, Result, batcher::MAX_BATCH, boxed};
use dibs_lists::{Unreadable, tracking::TrackingRow};
use futures_util::future::join_all;

use crate::{
    goods::{
        GoodsContext,
        orders::{self, OrderDetails, Verb},
    },
    list_reader,
    shops::{ManagerAuth, StaffAuth},
    versions,
};

/// A spreadsheet keeps this many digits of a number, and turns the rest into zeros.
const EXACT_DIGITS: usize = 15;
/// A number that ends in this many zeros after those digits is taken to have been rounded.
const TELLING_ZEROS: usize = 3;
/// A date has at most this many digits, and the tracking numbers of carriers have more.
const MAX_NOTE_DIGITS: usize = 8;

/// Says what became of a sheet's rows.
#[derive(Default)]
pub struct SheetReport {
    pub shipped: u32,
    /// The rows whose order already had that number, from an earlier upload or an earlier row.
    pub unchanged: u32,
    /// The rows that have no tracking number. Their orders are left as they are.
    pub blank: u32,
    /// These are in the sheet's order.
    pub failed: Vec<FailedRow>,
}

pub struct FailedRow {
    pub cells: TrackingRow,
    pub refusal: Refusal,
}

/// The row that first named each order, and what it said.
type Seen = HashMap<OrderId, (u32, Tracking)>;

/// Ships the orders of a sheet. `carrier` is for the rows that name none.
#[boxed]
pub async fn ship_from_sheet(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    file: &Path,
    carrier: &str,
) -> Result<SheetReport> {
    Tracking::new(&TrackingInput { carrier: Some(carrier.to_owned()), tracking: None })?;
    let read = list_reader::read_tracking(&cx.infra, &cx.program, file, auth.shop()).await?;
    let mut rows = read.map_err(|why| unreadable(&why).at("file"))?;
    let (mut report, mut seen, listed) = (SheetReport::default(), Seen::new(), rows.len());
    rows.retain(|row| !row.tracking.is_empty());
    report.blank = (listed - rows.len()) as u32;
    while !rows.is_empty() {
        let rest = rows.split_off(rows.len().min(MAX_BATCH));
        let batch = std::mem::replace(&mut rows, rest);
        let found = find_orders(cx, auth, &batch).await?;
        let mut changes = Vec::new();
        for cells in &batch {
            let placed = found.get(&CouponCode::read(&cells.order));
            changes.push(carry_out(cx, auth, plan(cells, placed, carrier, &mut seen)));
        }
        let outcomes = join_all(changes).await;
        for (cells, outcome) in batch.into_iter().zip(outcomes) {
            match outcome {
                Ok(true) => report.shipped += 1,
                Ok(false) => report.unchanged += 1,
                Err(Error::Refused(refusal)) if refusal.code != Code::Busy => {
                    report.failed.push(FailedRow { cells, refusal });
                }
                Err(error) => return Err(error),
            }
        }
    }
    Ok(report)
}

async fn find_orders(
    cx: &GoodsContext,
    auth: &StaffAuth,
    rows: &[TrackingRow],
) -> Result<HashMap<CouponCode, OrderDetails>> {
    let codes = Vec::from_iter(rows.iter().map(|row| CouponCode::read(&row.order)));
    let items = orders::by_codes(&mut *cx.infra.db.conn().await?, auth.shop().id, &codes).await?;
    let found = orders::with_details(cx, Paged { items, next: None }).await?.items;
    Ok(found.into_iter().map(|placed| (placed.order.code.clone(), placed)).collect())
}

/// Returns the change that a row asks for, or `None` if it has been made. A row never replaces a
/// number, since an old sheet would then undo a correction.
fn plan(
    cells: &TrackingRow,
    placed: Option<&OrderDetails>,
    carrier: &str,
    seen: &mut Seen,
) -> Result<Option<(OrderDetails, Verb)>, Refusal> {
    let placed = placed.ok_or_else(|| Code::NotFound.because(Reason::NoSuchOrder))?;
    let conflict = |reason| Err(Code::Conflict.because(reason));
    if placed.sale().delivery.is_pickup() {
        return conflict(Reason::OrderIsPickedUp);
    }
    let before = &placed.parcel.tracking;
    let named =
        text::filled(&cells.carrier).or(text::filled(carrier)).or(before.carrier.as_deref());
    let tracking = Tracking::new(&TrackingInput {
        carrier: named.map(str::to_owned),
        tracking: Some(cells.tracking.clone()),
    })?;
    if tracking.has_number_of(before) {
        return Ok(None);
    }
    if is_note(&cells.tracking) {
        return Err(Reason::NotTrackingNumber.at("tracking"));
    }
    if ends_in_lost_digits(&cells.tracking) {
        return Err(Reason::TrackingRounded.at("tracking"));
    }
    match seen.get(&placed.order.id) {
        Some((_, first)) if first.has_number_of(&tracking) && placed.is_to_pack() => {
            return Ok(None);
        }
        Some((row, first)) if !first.has_number_of(&tracking) => {
            return conflict(Reason::OrderOnEarlierRow { row: i64::from(*row) });
        }
        _ => seen.insert(placed.order.id, (cells.row, tracking.clone())),
    };
    match (placed.is_shipped(), &before.number) {
        (false, _) => Ok(Some((placed.clone(), Verb::Ship(tracking)))),
        (true, None) => Ok(Some((placed.clone(), Verb::Retrack(tracking)))),
        (true, Some(_)) => conflict(Reason::ShippedUnderAnotherNumber),
    }
}

/// Makes a row's change, and returns `false` if there was none to make.
async fn carry_out(
    cx: &GoodsContext,
    auth: &StaffAuth,
    planned: Result<Option<(OrderDetails, Verb)>, Refusal>,
) -> Result<bool> {
    let Some((placed, verb)) = planned? else { return Ok(false) };
    // With this key, the two uploads of a double click both succeed, and the buyer is told once.
    let key = format!("sheet {} {}", placed.order.id, versions::of(&verb));
    orders::apply(cx, placed, Some(auth), verb, Some(&key)).await.map(|_| true)
}

/// True for what people also write in the column of numbers, such as "sold out" or "ships 12/5".
fn is_note(cell: &str) -> bool {
    let digits = cell.bytes().filter(u8::is_ascii_digit).count();
    let has_word = cell.split_whitespace().any(|word| word.chars().all(char::is_alphabetic));
    let is_prose = has_word || cell.contains('/') || !cell.is_ascii();
    digits == 0 || (digits <= MAX_NOTE_DIGITS && is_prose)
}

/// True for a long number whose end a spreadsheet has rounded to zeros.
fn ends_in_lost_digits(number: &str) -> bool {
    number.bytes().all(|byte| byte.is_ascii_digit())
        && number.len() >= EXACT_DIGITS + TELLING_ZEROS
        && number.bytes().skip(EXACT_DIGITS).all(|byte| byte == b'0')
}

fn unreadable(why: &Unreadable) -> Reason {
    match *why {
        Unreadable::Empty | Unreadable::NoColumn => Reason::NoTrackingColumns,
        Unreadable::TooManyRows { max } => Reason::TooManyTrackingRows { max: max.into() },
        Unreadable::UnclosedQuote { row } | Unreadable::RowTooLarge { row } => {
            Reason::RowUnreadable { row: row.into() }
        }
        _ => Reason::FileUnreadable,
    }
}
