//! Money is an integer of a currency's minor unit. People type and read decimals.

use serde::{Deserialize, Serialize};
use strum::IntoEnumIterator;

use crate::{refusal::Reason, text};

/// The largest amount, in minor units. It is far above any coupon, and exact in every JSON parser.
pub const MAX_AMOUNT: i64 = 1_000_000_000_000;

/// Every currency that has a standard symbol in Unicode's CLDR 48, for English or for Chinese.
/// Where the two differ, this is the shorter. CLDR writes all other currencies by their codes.
/// ICU4X has the same table, but in an unstable crate with 30 MB of data to compile.
const SYMBOLS: &[(&str, &str)] = &[
    ("AUD", "A$"),
    ("BRL", "R$"),
    ("CAD", "CA$"),
    ("CNY", "¥"),
    ("EUR", "€"),
    ("GBP", "£"),
    ("HKD", "HK$"),
    ("ILS", "₪"),
    ("INR", "₹"),
    ("JPY", "¥"),
    ("KRW", "₩"),
    ("MXN", "MX$"),
    ("NZD", "NZ$"),
    ("PHP", "₱"),
    ("TWD", "NT$"),
    ("USD", "$"),
    ("VND", "₫"),
    ("XAF", "FCFA"),
    ("XCD", "EC$"),
    ("XCG", "Cg."),
    ("XOF", "F\u{202f}CFA"),
    ("XPF", "CFPF"),
];

/// An ISO 4217 currency that has a minor unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Currency(iso_currency::Currency);

impl Currency {
    pub fn parse(typed: &str) -> Result<Self, Reason> {
        iso_currency::Currency::from_code(&text::plain(typed).to_uppercase())
            .filter(|currency| currency.exponent().is_some())
            .map(Self)
            .ok_or(Reason::UnknownCurrency)
    }

    /// Lists the currencies that a shop might trade in today.
    pub fn current() -> impl Iterator<Item = Self> {
        iso_currency::Currency::iter()
            .filter(|c| c.exponent().is_some() && !c.is_fund() && c.is_superseded().is_none())
            .map(Self)
    }

    pub fn code(self) -> &'static str {
        self.0.code()
    }

    pub fn symbol(self) -> &'static str {
        let known = SYMBOLS.iter().find(|(code, _)| *code == self.code());
        known.map_or(self.code(), |(_, symbol)| symbol)
    }

    fn places(self) -> u32 {
        self.0.exponent().map_or(0, u32::from)
    }

    /// Reads `12.50`, `12,50` or `$1,200.00` as minor units.
    pub fn read(self, typed: &str) -> Result<i64, Reason> {
        // People also type the sign that is used at home, such as $ for CA$. The longest sign goes
        // first, since one can contain another, as with ZAR and R, or MOP and MOP$.
        let mut signs = [self.code(), self.symbol(), &self.0.symbol().symbol].map(text::plain);
        signs.sort_by_key(String::len);
        let number = signs.iter().rfold(text::plain(typed), |rest, sign| rest.replace(sign, ""));
        let number = number.trim_end_matches('元').to_owned();
        // A bare `1,200` is ambiguous, but `$1,200`, exactly as Dibs shows it, is not.
        match text::decimal(&number.replace(',', ""), self.places()) {
            Ok(amount) if self.show(amount) == typed.trim() => Ok(amount),
            _ => text::decimal(&number, self.places()),
        }
    }

    /// Converts an amount for a spreadsheet's cell or a chart. Never calculate with the result.
    pub fn in_major_units(self, amount: i64) -> f64 {
        amount as f64 / 10_f64.powi(self.places() as i32)
    }

    /// Formats an amount for a form field, in a way that [`Self::read`] reads back.
    pub fn typed(self, amount: i64) -> String {
        let unit = 10_i64.pow(self.places());
        let (whole, fraction) = (amount / unit, amount % unit);
        match fraction {
            0 => whole.to_string(),
            _ => format!("{whole}.{fraction:0width$}", width = self.places() as usize),
        }
    }

    /// Formats an amount as a coupon shows it: `$3`, `$1,200.50`, `CHF 5`.
    pub fn show(self, amount: i64) -> String {
        let is_whole = amount % 10_i64.pow(self.places()) == 0;
        self.format(amount, !is_whole)
    }

    /// Formats an amount as a bill shows it, with all its decimals: `$3.00`, `¥849`.
    pub fn exact(self, amount: i64) -> String {
        self.format(amount, self.places() > 0)
    }

    /// Follows CLDR's pattern, which is `¤#,##0.00` in both English and Chinese. A no-break space
    /// follows a symbol that ends as a word does.
    fn format(self, amount: i64, with_decimals: bool) -> String {
        let (size, unit) = (amount.unsigned_abs(), 10_u64.pow(self.places()));
        let (minus, symbol) = (if amount < 0 { "-" } else { "" }, self.symbol());
        let is_word = symbol.ends_with(|last: char| last.is_alphabetic() || last == '.');
        let gap = if is_word { "\u{a0}" } else { "" };
        let whole = format!("{minus}{symbol}{gap}{}", text::with_thousands(size / unit));
        let places = self.places() as usize;
        if with_decimals { format!("{whole}.{:0places$}", size % unit) } else { whole }
    }
}

impl TryFrom<String> for Currency {
    type Error = String;

    fn try_from(code: String) -> Result<Self, String> {
        Self::parse(&code).map_err(|_| format!("unknown currency {code}"))
    }
}

impl From<Currency> for String {
    fn from(currency: Currency) -> Self {
        currency.code().to_owned()
    }
}

/// Checks that an amount is positive and at most [`MAX_AMOUNT`].
pub fn amount(minor_units: i64) -> Result<i64, Reason> {
    Some(minor_units).filter(|n| (1..=MAX_AMOUNT).contains(n)).ok_or(Reason::AmountOutOfRange)
}

/// Checks a price as [`amount`] does, but allows zero, since a thing may be free.
pub fn price(minor_units: i64) -> Result<i64, Reason> {
    if minor_units == 0 { Ok(0) } else { amount(minor_units) }
}
