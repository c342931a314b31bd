//! 5,000 shoppers with three tickets each race for 1,000 coupons, limited to one or two each.

use std::{
    collections::{HashMap, HashSet},
    process::Stdio,
    sync::atomic::{AtomicUsize, Ordering},
};

use futures_util::{StreamExt, stream};
use redis::{ConnectionAddr, IntoConnectionInfo};
use serde_json::json;

use crate::support::{Answer, App, Client, DropUnderTest, eventually};

const CONNECTIONS: usize = 200;

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn exactly_the_stock_is_issued() {
    race(&App::start().await, 1, async |_| {}).await;
    race(&App::start().await, 2, async |_| {}).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn exactly_the_stock_is_issued_while_redis_is_flushed_again_and_again() {
    // This test needs a Redis of its own, since FLUSHALL would delete the other tests' keys.
    let folder = tempfile::tempdir().unwrap();
    let socket = folder.path().join("redis.sock");
    let program = which::which("redis-server").or_else(|_| which::which("valkey-server")).unwrap();
    let mut redis = tokio::process::Command::new(program);
    redis.args(["--port", "0", "--save", "", "--unixsocket"]).arg(&socket).stdout(Stdio::null());
    let _redis = redis.kill_on_drop(true).spawn().unwrap();
    eventually("Redis listens", async || socket.exists()).await;

    let own = ConnectionAddr::Unix(socket).into_connection_info().unwrap();
    for per_person in [1, 2] {
        let app = App::start_with(|options| options.redis = own.clone().into()).await;
        race(&app, per_person, async |sent| {
            if sent % 300 == 150 {
                app.redis::<()>(&["FLUSHALL"]).await;
                app.redis::<()>(&["SCRIPT", "FLUSH"]).await;
            }
        })
        .await;
    }
}

async fn race(app: &App, per_person: u32, meanwhile: impl AsyncFn(usize)) {
    let drop = app.shop().await.publish(json!({ "stock": 1000, "per_person": per_person })).await;
    let other_node = app.node(0).await;
    let shoppers = app.shoppers(5_000).await;
    // A shopper's tickets go out together and to both nodes, so that they race each other too.
    let authorization =
        shoppers.iter().flat_map(|one| [one.clone(), one.at(&other_node.url), one.clone()]);
    let tickets =
        stream::iter(authorization).map(async |shopper| (drop.ticket(&shopper).await, shopper));
    let claims: Vec<(String, Client)> = tickets.buffered(CONNECTIONS).collect().await;

    let sent = AtomicUsize::new(0);
    let answers = stream::iter(&claims).map(async |(ticket, shopper)| {
        let sent = sent.fetch_add(1, Ordering::Relaxed);
        meanwhile(sent).await;
        if sent % 700 == 350 && sent < 3_000 {
            app.assert_books_balance().await;
        }
        drop.claim(shopper, ticket).await
    });
    let answers: Vec<Answer> = answers.buffered(CONNECTIONS).collect().await;

    let (wins, losses): (Vec<_>, Vec<_>) =
        claims.iter().zip(&answers).partition(|(_, a)| a.status == 201);
    assert_eq!(wins.len(), 1_000);
    let mut held = HashMap::new();
    wins.iter().for_each(|((_, shopper), _)| *held.entry(&shopper.cookie).or_insert(0) += 1);
    assert_eq!(held.values().max(), Some(&per_person));
    for ((_, shopper), loss) in losses {
        match loss.gist().as_str() {
            "409 limit_reached" => assert_eq!(held[&shopper.cookie], per_person),
            other => assert_eq!(other, "409 sold_out"),
        }
    }
    let select = sqlx::query_scalar("SELECT code FROM coupons");
    let stored: Vec<Vec<u8>> = select.fetch_all(&mut app.mysql().await).await.unwrap();
    let told: HashSet<Vec<u8>> =
        wins.iter().map(|(_, win)| win.field("code").into_bytes()).collect();
    assert_eq!((stored.len(), HashSet::from_iter(stored)), (1_000, told));

    replay(&drop, &wins).await;
    drop.step("end").await.expect(200);
    meanwhile(150).await;
    replay(&drop, &wins).await;
    assert_eq!(drop.stored().await["issued"], 1_000);
    app.assert_books_balance().await;
}

async fn replay(drop: &DropUnderTest, wins: &[(&(String, Client), &Answer)]) {
    let again = async |((ticket, shopper), first): &(&(String, Client), &Answer)| {
        assert_eq!(drop.claim(shopper, ticket).await.expect(200).json, first.json);
    };
    stream::iter(wins).for_each_concurrent(CONNECTIONS, again).await;
}
