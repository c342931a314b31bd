//! Builds statements of varying length, such as an insert of a whole batch.

mod literal;

use futures_util::future::BoxFuture;
use sqlx::{
    AssertSqlSafe, Executor,
    mysql::{MySqlQueryResult, MySqlRow},
};

pub use self::literal::Literal;
use crate::{
    Result,
    db::{Conn, SEND_BYTES, Tx},
};

/// A statement with its values written in. Preparing one for each batch size would churn the
/// statement cache and cost a round trip. Only static text and [`Literal`]s can get in, and all
/// other text goes as hexadecimal, so nothing needs escaping.
#[derive(Clone)]
pub struct Sql(String);

impl Sql {
    pub fn new(text: &'static str) -> Self {
        Self(text.to_owned())
    }

    /// Appends fixed text.
    pub fn then(mut self, text: &'static str) -> Self {
        self.0.push_str(text);
        self
    }

    /// Appends a piece of a statement that was built apart.
    pub fn part(mut self, part: &Self) -> Self {
        self.0.push_str(&part.0);
        self
    }

    /// Adds a second statement, to be sent in the same round trip.
    pub fn followed_by(mut self, next: Self) -> Self {
        self.0.push(';');
        self.0.push_str(&next.0);
        self
    }

    /// Appends one value as a literal.
    pub fn value(mut self, value: impl Literal) -> Self {
        value.write(&mut self.0);
        self
    }

    /// Appends values as `a, b, c`. Tuples make the rows of an insert.
    pub fn values(mut self, values: impl IntoIterator<Item = impl Literal>) -> Self {
        for (index, value) in values.into_iter().enumerate() {
            self = self.then(if index == 0 { "" } else { "," }).value(value);
        }
        self
    }

    /// Appends `IN (a, b, c)`, which matches nothing if there are no values.
    pub fn among(self, values: impl IntoIterator<Item = impl Literal>) -> Self {
        let sql = self.then(" IN (").values(values);
        let close = if sql.0.ends_with('(') { "NULL)" } else { ")" };
        sql.then(close)
    }

    /// Inserts any number of rows of any size, in as few statements as fit. Each statement is
    /// `head`, some rows, and `tail`, which may be an `ON DUPLICATE KEY` clause.
    pub fn insert<'a>(
        conn: &'a mut Conn,
        head: &'static str,
        rows: impl IntoIterator<Item = impl Literal>,
        tail: &'static str,
    ) -> BoxFuture<'a, Result<()>> {
        let statements = Self::inserts(head, rows, tail);
        Box::pin(async move {
            for sql in statements {
                sql.execute(conn).await?;
            }
            Ok(())
        })
    }

    /// Inserts as [`Self::insert`] does, but deferred: see [`Self::defer`].
    pub fn defer_insert(
        tx: &mut Tx,
        head: &'static str,
        rows: impl IntoIterator<Item = impl Literal>,
        tail: &'static str,
    ) {
        Self::inserts(head, rows, tail).into_iter().for_each(|sql| sql.defer(tx));
    }

    fn inserts(
        head: &'static str,
        rows: impl IntoIterator<Item = impl Literal>,
        tail: &'static str,
    ) -> Vec<Self> {
        let mut statements: Vec<Self> = Vec::new();
        for row in rows {
            match statements.pop_if(|sql| sql.0.len() < SEND_BYTES) {
                Some(sql) => statements.push(sql.then(",").value(row)),
                None => statements.push(Self::new(head).value(row)),
            }
        }
        statements.into_iter().map(|sql| sql.then(tail)).collect()
    }

    /// Runs the statement. Any deferred statements go first, in a round trip of their own.
    pub async fn execute(self, conn: &mut Conn) -> Result<MySqlQueryResult> {
        Ok(conn.execute(AssertSqlSafe(self.0)).await?)
    }

    /// Runs the statement and returns its rows. Any deferred statements share its round trip.
    pub async fn fetch(self, conn: &mut Conn) -> Result<Vec<MySqlRow>> {
        Ok(conn.send(self.0).await?)
    }

    /// Holds back a statement that returns nothing, to share a round trip with the next
    /// [`Self::fetch`] or the commit. Before any other query, it takes a round trip of its own.
    pub fn defer(self, tx: &mut Tx) {
        tx.defer(self.0);
    }
}

/// Returns the pattern for `LIKE ? ESCAPE '!'` that finds this text anywhere.
pub fn containing(text: &str) -> String {
    format!("%{}%", text.replace('!', "!!").replace('%', "!%").replace('_', "!_"))
}
