//! Money is an integer of a currency's minor unit. People type and read decimals.

use serde::{Deserialize, Serialize};
use strum::IntoEnumIterator;

use crate::{refusal::Reason, text};

/// The largest amount, in minor units. It is far above any coupon, and exact in every JSON parser.
pub const MAX_AMOUNT: i64 = 1_000_000_000_000;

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

    pub fn name(&self) -> &str {
        self.0.name()
    }

    pub fn symbol(self) -> String {
        let symbol = self.0.symbol().symbol;
        if symbol == "¤" { self.code().to_owned() } else { symbol }
    }

    fn places(self) -> u32 {
        self.0.exponent().map_or(0, u32::from)
    }

    /// Reads `12.50`, `12,50` or `$1,200.00` as minor units.
    pub fn read(self, typed: &str) -> Result<i64, Reason> {
        // Remove the longer of the code and the symbol first: either can contain the other, as with
        // ZAR and R, or MOP and MOP$.
        let mut signs = [self.code().to_owned(), text::plain(&self.symbol())];
        signs.sort_by_key(String::len);
        let number = text::plain(typed).replace(&signs[1], "").replace(&signs[0], "");
        text::decimal(&number, self.places())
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

    /// Formats an amount as a coupon shows it: `$3`, `$12.50`, `CHF 5`.
    pub fn show(self, amount: i64) -> String {
        self.signed(&self.typed(amount))
    }

    /// Formats an amount as a bill shows it, with all its decimals: `$3.00`, `¥849`.
    pub fn exact(self, amount: i64) -> String {
        let (typed, places) = (self.typed(amount), self.places() as usize);
        let is_short = places > 0 && !typed.contains('.');
        self.signed(&if is_short { format!("{typed}.{:0places$}", 0) } else { typed })
    }

    fn signed(self, number: &str) -> String {
        let symbol = self.symbol();
        let gap = if symbol.ends_with(char::is_alphabetic) { "\u{a0}" } else { "" };
        format!("{symbol}{gap}{number}")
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
