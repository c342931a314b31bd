//! A baseline server deducts stock in the usual way, with one transaction for each request. It
//! writes the same rows to the same tables as Dibs, so `dibs audit` checks it too. It does no
//! authentication or validation.

use std::{collections::HashMap, sync::Arc};

use anyhow::{Context, Result, ensure};
use axum::{
    Json, Router,
    extract::{Path, State},
    http::StatusCode,
    routing::put,
    serve::ListenerExt,
};
use serde_json::Value;
use sqlx::{
    Executor, MySqlPool,
    mysql::{MySqlConnectOptions, MySqlPoolOptions},
};

use crate::node::Node;

/// The pool is small because more connections only lengthen the queue for the hot row's lock.
const POOL_SIZE: u32 = 8;

struct Shop {
    pool: MySqlPool,
    products: HashMap<String, u64>,
}

/// Starts the baseline deduction server, and returns its address.
pub fn serve(node: &Node) -> Result<String> {
    let database = node.database();
    serve_in_background(async {
        let pool = pool(database, POOL_SIZE).await?;
        let products =
            sqlx::query_as("SELECT CAST(sku AS CHAR), id FROM products").fetch_all(&pool).await?;
        let shop = Arc::new(Shop { pool, products: products.into_iter().collect() });
        Ok(Router::new()
            .route("/api/v1/shops/{shop}/deductions/{ref}", put(handle))
            .with_state(shop))
    })
}

/// Serves a router on a runtime of its own until the harness exits, and returns its address.
pub fn serve_in_background(
    router: impl Future<Output = Result<Router>> + Send + 'static,
) -> Result<String> {
    let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
    let (address, runtime) = (listener.local_addr()?.to_string(), tokio::runtime::Runtime::new()?);
    listener.set_nonblocking(true)?;
    let serve = async {
        let listener = tokio::net::TcpListener::from_std(listener)?
            .tap_io(|stream| _ = stream.set_nodelay(true));
        anyhow::Ok(axum::serve(listener, router.await?).await?)
    };
    std::thread::spawn(move || {
        runtime.block_on(serve).inspect_err(|error| eprintln!("a baseline: {error:#}"))
    });
    Ok(address)
}

/// Opens a connection pool whose transactions run at READ COMMITTED.
pub async fn pool(database: MySqlConnectOptions, size: u32) -> Result<MySqlPool> {
    let pool = MySqlPoolOptions::new()
        .max_connections(size)
        .test_before_acquire(false)
        .after_connect(|conn, _| {
            Box::pin(async {
                conn.execute("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED")
                    .await
                    .map(drop)
            })
        });
    Ok(pool.connect_with(database).await?)
}

async fn handle(
    State(shop): State<Arc<Shop>>,
    Path(path): Path<(u64, String)>,
    Json(body): Json<Value>,
) -> (StatusCode, String) {
    match deduct(&shop, path, body).await {
        Ok(content) => (StatusCode::CREATED, content),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()),
    }
}

async fn deduct(shop: &Shop, (id, reference): (u64, String), mut body: Value) -> Result<String> {
    let mut lines = Vec::new();
    for line in body["lines"].as_array_mut().context("no lines")? {
        lines.push((
            shop.products[line["sku"].as_str().context("no SKU")?],
            line["quantity"].as_i64(),
        ));
        line["returned"] = 0.into();
    }
    // Rows are locked in id order, to avoid deadlocks.
    lines.sort();
    let (content, mut tx) = (body["lines"].to_string(), shop.pool.begin().await?);
    let insert = sqlx::query(
        "INSERT INTO deductions (shop_id, ref, content, created_at) VALUES (?, ?, ?, UTC_TIMESTAMP(3))",
    );
    insert.bind(id).bind(&reference).bind(&content).execute(&mut *tx).await?;
    for (product, quantity) in lines {
        let take = sqlx::query(
            "UPDATE stock SET issued = issued + ?, movements = movements + 1 WHERE id = ? AND issued + ? <= total",
        );
        ensure!(
            take.bind(quantity)
                .bind(product)
                .bind(quantity)
                .execute(&mut *tx)
                .await?
                .rows_affected()
                == 1,
            "sold out"
        );
        let record = sqlx::query(
            "INSERT INTO movements (product_id, number, kind, quantity, available, note, happened_at) \
             SELECT id, movements, 'deduction', 0 - ?, total - issued, ?, UTC_TIMESTAMP(3) FROM stock WHERE id = ?",
        );
        record.bind(quantity).bind(&reference).bind(product).execute(&mut *tx).await?;
    }
    tx.commit().await?;
    Ok(content)
}
