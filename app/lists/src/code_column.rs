//! Finds the column of a store's export that holds its discount codes, and the columns that say
//! whether each can still be used.

use crate::{
    cell::{self, is_among},
    line::Line,
};

/// The headings of the column, with the surest last. The first head many things, so they count only
/// alone or beside one of [`DISCOUNT_HEADINGS`]. Shopify's codes are under "Name".
const CODE_HEADINGS: [&str; 4] = [
    "name title 名称",
    "coupon coupons voucher vouchers couponname discountname posttitle",
    "code codes 代码 代碼",
    "discountcode discountcodes couponcode couponcodes promocode promocodes promotioncode \
     vouchercode vouchercodes rewardcode owncode owncodes 券码 优惠码 兑换码 折扣码 优惠券码 \
     优惠券代码 券碼 優惠碼 折扣碼",
];
const DISCOUNT_HEADINGS: &str = "valuetype discounttype discountclass timesused timesusedintotal";
const USE_HEADINGS: &str = "timesusedintotal timesused usedcount codeusedcount usagecount uses used \
    redemptions timesredeemed redeemed orders 使用次数 是否使用 已使用";
const STATUS_HEADINGS: &str = "status poststatus 状态 使用状态";
const USED: &str = "used redeemed 已使用 已核销 已兑换";
const UNUSED: &str = "unused active scheduled 未使用 未核销 未兑换";
const INACTIVE: &str = "expired disabled inactive deactivated draft trash 已过期 已失效 已作废";
/// The header is among this many lines at the top.
const HEAD_LINES: usize = 10;

/// Says where a sheet's codes are.
pub struct CodeColumn {
    pub index: usize,
    /// The header's row number and its heading over the codes, if there is a header.
    pub header: Option<(u32, String)>,
    /// The number of columns that the header names.
    pub width: usize,
    uses: Option<usize>,
    status: Option<usize>,
}

impl CodeColumn {
    /// Finds the codes from a sheet's first lines. A table needs a known heading, since a wrong guess
    /// would hand out the wrong column.
    pub fn find(lines: &[Line]) -> Option<Self> {
        let split = lines.iter().filter(|line| line.filled() > 1).count();
        let is_table = split * 2 > lines.len();
        for line in lines.iter().take(HEAD_LINES) {
            let is_alone = line.filled() == 1;
            match Self::under(line) {
                Some(found) if !(is_alone && is_table) => return Some(found),
                // Only a title may come before the header. A code has no space in it, as a rule.
                _ if is_table || (is_alone && line.cells.concat().trim().contains(' ')) => {}
                _ => break,
            }
        }
        let index = lines.first()?.cells.iter().position(|cell| !cell.trim().is_empty())?;
        (!is_table).then_some(Self { index, header: None, width: 1, uses: None, status: None })
    }

    /// Reads a line as a header, if one of its cells may head the codes.
    fn under(line: &Line) -> Option<Self> {
        let words = Vec::from_iter(line.cells.iter().map(|text| cell::compact(text)));
        let position = |known: &str| words.iter().position(|word| is_among(word, known));
        let is_alone = line.filled() == 1;
        let may_be_name = is_alone || position(DISCOUNT_HEADINGS).is_some();
        let mut ranks = CODE_HEADINGS[usize::from(!may_be_name)..].iter().copied().rev();
        let by_ending = || line.cells.iter().position(|text| is_alone && ends_in_code(text));
        let index = ranks.find_map(position).or_else(by_ending)?;
        Some(Self {
            index,
            header: Some((line.number, line.cell(index).to_owned())),
            width: line.filled(),
            uses: position(USE_HEADINGS),
            status: position(STATUS_HEADINGS),
        })
    }

    /// Returns whether a line's code has been used, if the line says.
    pub fn is_used(&self, line: &Line) -> Option<bool> {
        if let Some(column) = self.uses {
            let uses = cell::compact(line.cell(column));
            let is_zero = uses.chars().all(|c| c == '0');
            return Some(!is_zero && !is_among(&uses, "no false 否") && !is_among(&uses, UNUSED));
        }
        let status = self.status(line)?;
        let is_unused = is_among(&status, UNUSED) || is_among(&status, INACTIVE);
        if is_among(&status, USED) { Some(true) } else { is_unused.then_some(false) }
    }

    /// True if a line says that its code has expired or is switched off.
    pub fn is_inactive(&self, line: &Line) -> bool {
        self.status(line).is_some_and(|status| is_among(&status, INACTIVE))
    }

    fn status(&self, line: &Line) -> Option<String> {
        self.status.map(|column| cell::compact(line.cell(column)))
    }
}

/// True for a heading such as "Single-use codes".
fn ends_in_code(text: &str) -> bool {
    let last = text.trim().rsplit_once(' ').map(|(_, word)| cell::compact(word));
    last.is_some_and(|word| is_among(&word, "code codes"))
}
