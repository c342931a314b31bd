//! Builds statements of varying length, such as an insert of a whole batch.

mod literal;

use anyhow::Context;
use futures_util::future::BoxFuture;
use serde::Serialize;
use sqlx::{
    AssertSqlSafe, Either, Executor,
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

    /// Appends a table of these rows, whose `columns` are given as `JSON_TABLE` takes them.
    ///
    /// A join from it looks each row up by an index. For a long `IN`, MySQL takes longer to plan than
    /// to run, and scans a whole index if its statistics date from before a table filled.
    pub fn table(self, rows: &[impl Serialize], columns: &'static str) -> Self {
        let json = serde_json::to_vec(rows).expect("rows of numbers and text are JSON");
        let table = self
            .then("JSON_TABLE(CONVERT(")
            .value(&json[..])
            .then(" USING utf8mb4), '$[*]' COLUMNS (");
        table.then(columns).then("))")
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

    /// Runs single statements in one round trip, as [`Self::fetch`] does, and returns the rows of each.
    /// One that is `None` has no rows, and at least one must be given.
    pub async fn fetch_each<const COUNT: usize>(
        statements: [Option<Self>; COUNT],
        conn: &mut Conn,
    ) -> Result<[Vec<MySqlRow>; COUNT]> {
        let given = Vec::from_iter(statements.iter().flatten().map(|sql| sql.0.as_str()));
        let (mut results, mut rows) = (Vec::new(), Vec::new());
        for step in conn.exchange(given.join(";")).await? {
            match step {
                Either::Left(_end) => results.push(std::mem::take(&mut rows)),
                Either::Right(row) => rows.push(row),
            }
        }
        // Those of any deferred statements come first.
        let deferred =
            results.len().checked_sub(given.len()).context("MySQL gave too few results")?;
        let mut own = results.into_iter().skip(deferred);
        Ok(statements.map(|sql| sql.and_then(|_| own.next()).unwrap_or_default()))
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
