//! Recognises a row of totals, in which the sum of the phone numbers can be a valid number too.

use crate::{
    cell::{self, is_among},
    layout::Layout,
    line::Line,
};

/// The labels of a row of totals, without their spaces, digits and punctuation.
const LABELS: &str = "total totals subtotal grandtotal totalgénéral totale totaal summe gesamt \
    gesamtergebnis итого 合计 总计 小计 共计 汇总 合計 總計 小計 合计人 共人 共条";

/// The plain numbers so far in each recipient column: how many there were, and their sum.
pub struct Totals(Vec<(usize, u32, u128)>);

impl Totals {
    pub fn new(layout: &Layout) -> Self {
        let columns = layout.columns.iter().filter(|column| column.kind.may_be_phone());
        Self(columns.map(|column| (column.index, 0, 0)).collect())
    }

    /// Takes the list's next line, and returns true if it has a label such as "Total", or a number
    /// that is the sum of those above it.
    pub fn is_next(&mut self, line: &Line) -> bool {
        let mut is_sum = false;
        for (column, count, sum) in &mut self.0 {
            if let Ok(number @ 1..) = line.cell(*column).trim().parse::<u64>() {
                is_sum |= *count > 1 && *sum == u128::from(number);
                (*count, *sum) = (*count + 1, *sum + u128::from(number));
            }
        }
        is_sum || is_labelled(line)
    }
}

/// True if the row's first words are a label. Further right, "Total" may be the name of a plan.
fn is_labelled(line: &Line) -> bool {
    let first = line.cells.iter().find(|cell| cell.contains(char::is_alphabetic));
    first.is_some_and(|text| is_among(&cell::compact(text).replace(char::is_numeric, ""), LABELS))
}
