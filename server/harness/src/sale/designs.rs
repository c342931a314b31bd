//! A baseline server implements the usual ways to give out coupons, with no sessions, tickets or
//! rate limits. It uses the same HTTP stack and servers as Dibs, and the cheapest tables that
//! would serve it.

use std::sync::{Arc, LazyLock};

use anyhow::{Result, ensure};
use axum::{
    Form, Router,
    extract::{Path, State},
    http::StatusCode,
    routing::{any, post},
};
use redis::{Script, aio::MultiplexedConnection};
use serde::Deserialize;
use sqlx::{AssertSqlSafe, ConnectOptions, Executor, MySqlPool};

use super::stored_coupons::random_code;
use crate::{baseline, node::Node};

/// Designs A and B get a small pool: more connections only lengthen the queue for the stock row.
const LOCKING_POOL: u32 = 8;
/// Design C gets a large pool: it waits for no row, so more inserts share each flush of the log.
const INSERTING_POOL: u32 = 64;
/// A coupon is found by its code, and by its account for the limit and the wallet. The `CHECK`
/// refuses a claim on no stock, so that the commit can be sent without waiting to see the update's result.
const TABLES: &str = "CREATE DATABASE designs; \
    CREATE TABLE designs.stock (drop_id BIGINT UNSIGNED PRIMARY KEY, remaining INT NOT NULL, CHECK (remaining >= 0)); \
    CREATE TABLE designs.coupons (account_id BIGINT UNSIGNED, drop_id BIGINT UNSIGNED, code BINARY(15) NOT NULL UNIQUE, \
    is_used BOOLEAN NOT NULL DEFAULT FALSE, PRIMARY KEY (account_id, drop_id))";
const INSERT: &str = "INSERT INTO designs.coupons (account_id, drop_id, code) VALUES (?, ?, ?)";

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
pub async fn serve(node: &Node) -> Result<String> {
    node.database().connect().await?.execute(TABLES).await?;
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
    let code = random_code();
    if design != Design::A {
        let mut take =
            TAKE_STOCK.key(&[redis_key(claim.drop, "stock"), redis_key(claim.drop, "winners")]);
        take.key((design == Design::D).then(|| redis_key(claim.drop, "stream")))
            .arg(claim.account)
            .arg(&code);
        ensure!(take.invoke_async::<bool>(&mut stores.redis.clone()).await?, "refused");
    }
    let insert = sqlx::query(INSERT).bind(claim.account).bind(claim.drop).bind(&code);
    match design {
        Design::A | Design::B => {
            // The insert goes first, and the commit with the update. So the hot row is locked only
            // for as long as MySQL takes to commit.
            let mut conn = stores.locking.acquire().await?;
            conn.execute("BEGIN").await?;
            insert.execute(&mut *conn).await?;
            let take = "UPDATE designs.stock SET remaining = remaining - 1 WHERE drop_id =";
            if let Err(error) =
                conn.execute(AssertSqlSafe(format!("{take} {}; COMMIT", claim.drop))).await
            {
                conn.execute("ROLLBACK").await?;
                return Err(error.into());
            }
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
