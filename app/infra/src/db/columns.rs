//! Reading rows, and the one place where times cross to and from MySQL as parameters.

use std::{num::ParseIntError, str::FromStr};

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use sqlx::{
    Decode, Encode, MySql, Row, Type,
    encode::IsNull,
    error::BoxDynError,
    mysql::{MySqlRow, MySqlTypeInfo, MySqlValueRef},
};
use time::{OffsetDateTime, PrimitiveDateTime};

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
    /// Reads a nullable column as text, whether the column is binary or not.
    fn maybe_text(&self, column: &str) -> Result<Option<&str>>;
    fn text(&self, column: &str) -> Result<&str>;
    fn json<T: DeserializeOwned>(&self, column: &str) -> Result<T> {
        serde_json::from_str(self.text(column)?).map_err(Error::failed)
    }
    /// Reads a nullable id, and wraps it in its type with `kind`.
    fn maybe_id<T>(&self, column: &str, kind: fn(u64) -> T) -> Result<Option<T>>;

    /// Parses an integer from an unprepared statement, in which a union of integers and sums
    /// arrives as text.
    fn number<T: FromStr<Err = ParseIntError>>(&self, column: &str) -> Result<T> {
        self.text(column)?.parse().map_err(Error::failed)
    }
    /// Reads an enum that is stored by name.
    fn word<T: FromStr<Err = strum::ParseError>>(&self, column: &str) -> Result<T> {
        self.text(column)?.parse().map_err(Error::failed)
    }
}

impl Columns for MySqlRow {
    fn maybe_id<T>(&self, column: &str, kind: fn(u64) -> T) -> Result<Option<T>> {
        Ok(self.try_get::<Option<u64>, _>(column)?.map(kind))
    }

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
