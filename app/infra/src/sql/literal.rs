//! The values that can be written into a statement.

use std::fmt::Write;

use jiff::{Timestamp, civil::Date};

/// A value that can be written into SQL with no escaping. A tuple is written as a row.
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

number_literals!(bool, u32, u64, i64);

impl Literal for [u8] {
    fn write(&self, sql: &mut String) {
        sql.push_str("x'");
        let mut digits = [0; 256];
        for part in self.chunks(digits.len() / 2) {
            let digits = &mut digits[..part.len() * 2];
            hex::encode_to_slice(part, digits).expect("there are two digits for each byte");
            sql.push_str(str::from_utf8(digits).expect("digits are ASCII"));
        }
        sql.push('\'');
    }
}

impl<const LENGTH: usize> Literal for [u8; LENGTH] {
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

impl Literal for Date {
    fn write(&self, sql: &mut String) {
        _ = write!(sql, "'{self}'");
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

row_literals!(A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q);
