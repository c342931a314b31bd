//! Tests of quotas and sweeps, and the helpers that they share.
//!
//! The limits are the real ones. A test gets near one by copying rows, or by making a stored size
//! larger, and then goes through the API.

mod counts;
mod people;
mod sweeps;
mod uploads;

use crate::support::App;

/// Returns a table called `numbers`, whose column `n` runs from 1 to `last`, of at most 100,000.
fn numbers(last: u32) -> String {
    let digits =
        Vec::from_iter((0..10).map(|digit| format!("SELECT {digit} AS d"))).join(" UNION ");
    let places = ["a", "b", "c", "e", "f"].map(|name| format!("({digits}) AS {name}")).join(", ");
    let n = "1 + a.d + 10 * b.d + 100 * c.d + 1000 * e.d + 10000 * f.d";
    format!("(SELECT {n} AS n FROM {places} WHERE {n} <= {last}) AS numbers")
}

/// Adds copies of a table's newest row. Each has its number `n` as its id, and unique values where the
/// table needs them.
async fn copy_newest(app: &App, table: &str, times: u32) {
    let select = sqlx::query_scalar(
        "SELECT CAST(column_name AS CHAR) FROM information_schema.columns \
         WHERE table_schema = DATABASE() AND table_name = ? ORDER BY ordinal_position",
    );
    let columns: Vec<String> = select.bind(table).fetch_all(&mut app.mysql().await).await.unwrap();
    let value = |column: &String| match column.as_str() {
        "id" | "sku" => "n".to_owned(),
        "key_hash" | "token_hash" => "UNHEX(SHA2(n, 256))".to_owned(),
        other => format!("model.{other}"),
    };
    let values = Vec::from_iter(columns.iter().map(value)).join(", ");
    let model = format!("(SELECT * FROM {table} ORDER BY id DESC LIMIT 1) AS model");
    app.sql(&format!("INSERT INTO {table} SELECT {values} FROM {model}, {}", numbers(times))).await;
}
