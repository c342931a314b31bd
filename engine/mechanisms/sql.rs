//! Statements of varying length, and the one place where times cross to and from MySQL.

use std::{fmt::Write, str::FromStr};

use jiff::Timestamp;
use sqlx::{
    AssertSqlSafe, Decode, Encode, Executor, MySql, Row, Type,
    encode::IsNull,
    error::BoxDynError,
    mysql::{MySqlQueryResult, MySqlRow, MySqlTypeInfo, MySqlValueRef},
};
use time::{OffsetDateTime, PrimitiveDateTime};

use super::db::Conn;
use crate::{Error, Result};

/// A `DATETIME(3)` column, always in UTC.
#[derive(Clone, Copy, Debug)]
pub struct Utc(pub Timestamp);

impl Type<MySql> for Utc {
    fn type_info() -> MySqlTypeInfo {
        <PrimitiveDateTime as Type<MySql>>::type_info()
    }
}

impl Encode<'_, MySql> for Utc {
    fn encode_by_ref(&self, buffer: &mut Vec<u8>) -> Result<IsNull, BoxDynError> {
        let time = OffsetDateTime::from_unix_timestamp_nanos(self.0.as_nanosecond())?;
        Encode::<MySql>::encode(PrimitiveDateTime::new(time.date(), time.time()), buffer)
    }
}

impl Decode<'_, MySql> for Utc {
    fn decode(value: MySqlValueRef<'_>) -> Result<Self, BoxDynError> {
        let time = <PrimitiveDateTime as Decode<MySql>>::decode(value)?.assume_utc();
        Ok(Self(Timestamp::from_nanosecond(time.unix_timestamp_nanos())?))
    }
}

/// Column readers for the types that sqlx doesn't know.
pub trait Columns {
    fn time(&self, column: &str) -> Result<Timestamp>;
    fn maybe_time(&self, column: &str) -> Result<Option<Timestamp>>;
    /// Text, whether the column is binary or not.
    fn maybe_text(&self, column: &str) -> Result<Option<&str>>;
    fn text(&self, column: &str) -> Result<&str>;
    /// An enum, stored by name.
    fn word<T: FromStr<Err = strum::ParseError>>(&self, column: &str) -> Result<T> {
        self.text(column)?.parse().map_err(Error::failed)
    }
}

impl Columns for MySqlRow {
    fn time(&self, column: &str) -> Result<Timestamp> {
        Ok(self.try_get::<Utc, _>(column)?.0)
    }

    fn maybe_time(&self, column: &str) -> Result<Option<Timestamp>> {
        Ok(self.try_get::<Option<Utc>, _>(column)?.map(|time| time.0))
    }

    fn maybe_text(&self, column: &str) -> Result<Option<&str>> {
        Ok(self.try_get_unchecked(column)?)
    }

    fn text(&self, column: &str) -> Result<&str> {
        Ok(self.try_get_unchecked(column)?)
    }
}

/// A statement with its values written in. Preparing one for each batch size would churn the
/// statement cache and cost a round trip. Only static text and [`Literal`]s can get in, and all
/// other text goes as hexadecimal, so nothing needs escaping.
pub struct Sql(String);

impl Sql {
    pub fn new(text: &'static str) -> Self {
        Self(text.to_owned())
    }

    pub fn then(mut self, text: &'static str) -> Self {
        self.0.push_str(text);
        self
    }

    pub fn value(mut self, value: impl Literal) -> Self {
        value.write(&mut self.0);
        self
    }

    /// `a, b, c`; tuples make the rows of an insert.
    pub fn values(mut self, values: impl IntoIterator<Item = impl Literal>) -> Self {
        for (index, value) in values.into_iter().enumerate() {
            self = self.then(if index == 0 { "" } else { "," }).value(value);
        }
        self
    }

    /// ` IN (a, b, c)`, which matches nothing if there are no values.
    pub fn among(self, values: impl IntoIterator<Item = impl Literal>) -> Self {
        let sql = self.then(" IN (").values(values);
        let close = if sql.0.ends_with('(') { "NULL)" } else { ")" };
        sql.then(close)
    }

    pub async fn execute(self, conn: &mut Conn) -> Result<MySqlQueryResult> {
        Ok(conn.execute(AssertSqlSafe(self.0)).await?)
    }

    pub async fn fetch(self, conn: &mut Conn) -> Result<Vec<MySqlRow>> {
        Ok(conn.fetch_all(AssertSqlSafe(self.0)).await?)
    }
}

pub trait Literal {
    fn write(&self, sql: &mut String);
}

macro_rules! number_literals {
    ($($number:ty),*) => {$(
        impl Literal for $number {
            fn write(&self, sql: &mut String) {
                _ = write!(sql, "{self}");
            }
        }
    )*};
}

number_literals!(u32, u64, i64);

impl Literal for [u8] {
    fn write(&self, sql: &mut String) {
        sql.push_str("x'");
        sql.push_str(&hex::encode(self));
        sql.push('\'');
    }
}

impl Literal for [u8; 16] {
    fn write(&self, sql: &mut String) {
        self.as_slice().write(sql);
    }
}

impl Literal for str {
    fn write(&self, sql: &mut String) {
        self.as_bytes().write(sql);
    }
}

impl Literal for String {
    fn write(&self, sql: &mut String) {
        self.as_bytes().write(sql);
    }
}

impl Literal for Timestamp {
    fn write(&self, sql: &mut String) {
        _ = write!(sql, "'{:.3}'", jiff::tz::Offset::UTC.to_datetime(*self));
    }
}

impl<T: Literal + ?Sized> Literal for &T {
    fn write(&self, sql: &mut String) {
        (**self).write(sql);
    }
}

impl<T: Literal> Literal for Option<T> {
    fn write(&self, sql: &mut String) {
        match self {
            Some(value) => value.write(sql),
            None => sql.push_str("NULL"),
        }
    }
}

/// Makes rows of every length from two up to the number of names given.
macro_rules! row_literals {
    ($only:ident) => {};
    ($first:ident, $($rest:ident),+) => {
        impl<$first: Literal, $($rest: Literal),+> Literal for ($first, $($rest),+) {
            #[allow(non_snake_case)]
            fn write(&self, sql: &mut String) {
                let ($first, $($rest),+) = self;
                sql.push('(');
                $first.write(sql);
                $(sql.push(','); $rest.write(sql);)+
                sql.push(')');
            }
        }
        row_literals!($($rest),+);
    };
}

row_literals!(A, B, C, D, E, F, G, H, I, J, K, L, M, N);
