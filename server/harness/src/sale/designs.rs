//! A baseline server implements the usual ways to give out coupons, with no sessions, tickets or
//! rate limits. It uses the same HTTP stack, servers and tables as Dibs, so `dibs audit` checks it
//! too.

use std::sync::{
    Arc, LazyLock,
    atomic::{AtomicU64, Ordering},
};

use anyhow::{Result, ensure};
use axum::{
    Form, Router,
    extract::{Path, State},
    http::StatusCode,
    routing::{any, post},
};
use redis::{Script, aio::MultiplexedConnection};
use serde::Deserialize;
use sqlx::{ConnectOptions, MySql, MySqlPool, mysql::MySqlArguments, query::Query};

use crate::{baseline, node::Node};

/// Designs A and B get a small pool: more connections only lengthen the queue for the stock row.
const LOCKING_POOL: u32 = 8;
/// Design C gets a large pool: it waits for no row, so more inserts share each flush of the log.
const INSERTING_POOL: u32 = 64;
const INSERT_PREFIX: &str = "INSERT INTO coupons (id, template_id, code, holder, ordinal, wallet_id, source, ticket, \
    state, issued_at, valid_from, expires_at) VALUES ";
/// Every coupon gets this state and these three timestamps.
const STATE_AND_TIMES: &str = "'unused', UTC_TIMESTAMP(3), UTC_TIMESTAMP(3), '2999-01-01'";

/// This script takes one unit of stock for an account that has not won yet. Given a third key, it
/// also appends the win to that stream.
static TAKE_STOCK: LazyLock<Script> = LazyLock::new(|| {
    Script::new(
        "if tonumber(redis.call('GET', KEYS[1])) < 1 or redis.call('SADD', KEYS[2], ARGV[1]) == 0 then return 0 end
         redis.call('DECR', KEYS[1])
         if KEYS[3] then redis.call('XADD', KEYS[3], '*', 'account', ARGV[1], 'code', ARGV[2]) end
         return 1",
    )
});
static INSERT: LazyLock<String> =
    LazyLock::new(|| format!("{INSERT_PREFIX}(?, ?, ?, ?, 1, ?, 'drop', ?, {STATE_AND_TIMES})"));
/// Coupon ids count up from 1, far below any id that Dibs generates.
static NEXT_ID: AtomicU64 = AtomicU64::new(1);

/// Each design has the letter that it has in `docs/performance.md`.
#[derive(Clone, Copy, PartialEq, Deserialize, strum::Display)]
pub enum Design {
    /// Design A runs a transaction for each claim.
    A,
    /// Design B checks the stock in Redis, then runs a transaction for each claim.
    B,
    /// Design C checks the stock in Redis, then inserts the coupon. It leaves MySQL's stock row to
    /// be corrected later.
    C,
    /// Design D checks the stock in Redis and appends to a stream. It stores nothing in MySQL.
    D,
}

struct Stores {
    locking: MySqlPool,
    inserting: MySqlPool,
    redis: MultiplexedConnection,
}

#[derive(Deserialize)]
struct Claim {
    drop: u64,
    account: u64,
}

/// Starts the server, and returns its address. It has a route for each design, and `/bare`, which
/// does nothing.
pub fn serve(node: &Node) -> Result<String> {
    let (database, redis) = (node.database(), node.redis()?);
    baseline::serve_in_background(async move {
        let stores = Stores {
            locking: baseline::pool(database.clone(), LOCKING_POOL).await?,
            inserting: baseline::pool(database, INSERTING_POOL).await?,
            redis: redis
                .get_multiplexed_async_connection_with_config(
                    &redis::AsyncConnectionConfig::new().set_response_timeout(None),
                )
                .await?,
        };
        Ok(Router::new()
            .route("/bare", any(async || "ok"))
            .route("/{design}", post(handle))
            .with_state(Arc::new(stores)))
    })
}

async fn handle(
    State(stores): State<Arc<Stores>>,
    Path(design): Path<Design>,
    Form(claim): Form<Claim>,
) -> Result<String, (StatusCode, String)> {
    grab(&stores, design, &claim).await.map_err(|error| (StatusCode::CONFLICT, error.to_string()))
}

async fn grab(stores: &Stores, design: Design, claim: &Claim) -> Result<String> {
    let (id, code, ticket) = new_coupon();
    if design != Design::A {
        let mut take =
            TAKE_STOCK.key(&[redis_key(claim.drop, "stock"), redis_key(claim.drop, "winners")]);
        take.key((design == Design::D).then(|| redis_key(claim.drop, "stream")))
            .arg(claim.account)
            .arg(&code);
        ensure!(take.invoke_async::<bool>(&mut stores.redis.clone()).await?, "refused");
    }
    let insert: Query<MySql, MySqlArguments> = sqlx::query(INSERT.as_str());
    let insert =
        insert.bind(id).bind(claim.drop).bind(&code).bind(format!("account:{}", claim.account));
    let insert = insert.bind(claim.account).bind(&ticket[..]);
    match design {
        Design::A | Design::B => {
            // The insert goes first, so that the hot row is locked for the least time.
            let mut tx = stores.locking.begin().await?;
            insert.execute(&mut *tx).await?;
            let take =
                sqlx::query("UPDATE stock SET issued = issued + 1 WHERE id = ? AND issued < total");
            ensure!(
                take.bind(claim.drop).execute(&mut *tx).await?.rows_affected() == 1,
                "sold out"
            );
            tx.commit().await?;
        }
        Design::C => _ = insert.execute(&stores.inserting).await?,
        Design::D => {}
    }
    Ok(code)
}

/// Returns the Redis key of a drop's `stock`, `winners` or `stream`.
pub fn redis_key(drop: u64, part: &str) -> String {
    format!("design:{drop}:{part}")
}

/// Builds one INSERT that gives each account a coupon.
pub fn insert_sql(drop: u64, accounts: &[u64]) -> String {
    let row = |account: &u64| {
        let (id, code, ticket) = new_coupon();
        let ticket = u128::from_be_bytes(ticket);
        format!(
            "({id},{drop},'{code}','account:{account}',1,{account},'drop',x'{ticket:032x}',{STATE_AND_TIMES})"
        )
    };
    format!("{INSERT_PREFIX}{}", Vec::from_iter(accounts.iter().map(row)).join(","))
}

/// Updates the stock row and the dashboard's counts to match coupons that were inserted directly,
/// so that the audit passes.
pub async fn record_issued(node: &Node, drop: u64, issued: usize) -> Result<()> {
    let update =
        sqlx::query("UPDATE stock SET issued = ? WHERE id = ?").bind(issued as u64).bind(drop);
    let count = sqlx::query(
        "INSERT INTO issue_counts SELECT shop_id, UTC_DATE(), id, 'drop', issued FROM templates JOIN stock USING (id) WHERE id = ?",
    );
    let mut mysql = node.database().connect().await?;
    update.execute(&mut mysql).await?;
    count.bind(drop).execute(&mut mysql).await?;
    Ok(())
}

/// Generates a coupon's id, code and ticket. They are distributed like Dibs's own, so that they
/// cost MySQL's indexes the same.
fn new_coupon() -> (u64, String, [u8; 16]) {
    let letter = |_| char::from(b"34679ACDEFGHJKMNPQRTWXY"[rand::random_range(0..23)]);
    let mut ticket: [u8; 16] = rand::random();
    ticket[..4].copy_from_slice(&(jiff::Timestamp::now().as_second() as u32).to_be_bytes());
    (NEXT_ID.fetch_add(1, Ordering::Relaxed), (0..15).map(letter).collect(), ticket)
}
