//! Tests of the fast paths in the group commit of claims, and of their fallbacks.

use futures_util::future::join_all;
use serde_json::json;
use sqlx::{AssertSqlSafe, Executor};

use crate::support::{App, Receiver, eventually};

/// Records the id of every coupon that a statement tries to insert, in a table that no rollback
/// undoes.
async fn record_inserts(app: &App) {
    app.sql("CREATE TABLE tried (id BIGINT UNSIGNED) ENGINE = MEMORY").await;
    app.sql("CREATE TRIGGER tried BEFORE INSERT ON coupons FOR EACH ROW INSERT INTO tried VALUES (NEW.id)").await;
}

/// Says whether an optimistic insert has been rolled back since this was last asked.
async fn took_the_fallback(app: &App) -> bool {
    let undone =
        app.count("SELECT COUNT(*) FROM tried WHERE id NOT IN (SELECT id FROM coupons)").await;
    app.sql("DELETE FROM tried").await;
    undone > 0
}

/// Waits until a batch has sent a statement with this text, whose lock the test holds.
pub async fn until_blocked_in(app: &App, text: &str) {
    let running = format!(
        "SELECT COUNT(*) FROM information_schema.processlist \
         WHERE db = DATABASE() AND id <> CONNECTION_ID() AND info LIKE '%{text}%'"
    );
    eventually("a batch was waiting for the lock", async || app.count(&running).await > 0).await;
}

#[tokio::test]
async fn many_drops_at_once_each_keep_their_stock_and_a_locked_one_holds_up_no_other() {
    let app = App::start().await;
    let (shop, shoppers) = (app.shop().await, app.shoppers(3).await);
    let drops = join_all((0..13).map(|_| shop.publish(json!({ "stock": 2 })))).await;
    let (stuck, mut holder) = (&drops[0], app.mysql().await);
    let ticket = stuck.ticket(&shoppers[0]).await;
    let lock = format!("BEGIN; SELECT 1 FROM stock WHERE id = {} FOR UPDATE", stuck.id);
    holder.execute(AssertSqlSafe(lock)).await.unwrap();

    let rush = drops[1..].iter().map(|drop| join_all(shoppers.iter().map(|one| drop.grab(one))));
    let (waited, answers) = tokio::join!(stuck.claim(&shoppers[0], &ticket), join_all(rush));
    assert_eq!(waited.gist(), "503 busy");
    for of_drop in answers {
        let mut gists = Vec::from_iter(of_drop.iter().map(|answer| answer.gist()));
        gists.sort();
        assert_eq!(gists, ["201", "201", "409 sold_out"]);
    }
    holder.execute("ROLLBACK").await.unwrap();
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_large_batch_finds_the_holders_whom_it_took_for_newcomers() {
    let app = App::start().await;
    let (shop, shoppers, mut holder) =
        (app.shop().await, app.shoppers(50).await, app.mysql().await);
    record_inserts(&app).await;
    for (past, per_person, gist) in [
        ("given", 1, "409 limit_reached"),
        ("given", 3, "201"),
        ("mailed", 1, "409 limit_reached"),
        ("revoked", 1, "201"),
        ("won", 1, "200"),
        ("won", 3, "200"),
    ] {
        let drop = shop.publish(json!({ "stock": 100, "per_person": per_person })).await;
        drop.grab(&app.shopper().await).await.expect(201);
        let tickets = join_all(shoppers.iter().map(|one| drop.ticket(one))).await;
        for (shopper, ticket) in shoppers.iter().zip(&tickets).skip(1).step_by(10) {
            let account = format!("account:{}", shopper.get("/account").await.field("id"));
            let coupon = match past {
                "won" => drop.claim(shopper, ticket).await,
                "mailed" => drop.give(&format!("email:{}", app.email_of(shopper).await)).await,
                _ => drop.give(&account).await,
            };
            let revoke = format!("{}/coupons/{}/revoke", shop.path, coupon.expect(201).field("id"));
            if past == "revoked" {
                shop.owner.post(&revoke, json!({})).await.expect(200);
            }
        }
        // While the first claim waits for the lock, the rest gather into one batch.
        let lock = format!("BEGIN; SELECT 1 FROM stock WHERE id = {} FOR UPDATE", drop.id);
        holder.execute(AssertSqlSafe(lock)).await.unwrap();
        let mut claims = shoppers.iter().zip(&tickets).map(|(one, ticket)| drop.claim(one, ticket));
        let first = claims.next().unwrap();
        let rest = async {
            until_blocked_in(&app, "INTO @locked FROM stock").await;
            join_all(claims).await
        };
        let release = async {
            eventually("the rest had queued", async || app.engine.claims.waiting() == 49).await;
            holder.execute("ROLLBACK").await.unwrap();
        };
        let (first, rest, ()) = tokio::join!(first, rest, release);
        for (place, answer) in [&first].into_iter().chain(&rest).enumerate() {
            assert_eq!(answer.gist(), if place % 10 == 1 { gist } else { "201" }, "{past}");
        }
        // Once a coupon has gone to an address, holders are looked up before the insert.
        assert_eq!(took_the_fallback(&app).await, past != "mailed", "{past}");
    }
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_holder_who_was_taken_for_a_newcomer_costs_no_other_drop_its_win() {
    let (receiver, app) = Receiver::with_app().await;
    let (shop, listening, mut holder) = (app.shop().await, app.shop().await, app.mysql().await);
    receiver.subscribe(&listening, "ok", &["coupon.issued"]).await.expect(201);
    let (stock, plug) = (json!({ "stock": 5 }), shop.publish(json!({ "stock": 5 })).await);
    plug.grab(&app.shopper().await).await.expect(201);
    record_inserts(&app).await;

    for (neighbour, is_replay) in
        [(&shop, true), (&shop, false), (&listening, true), (&listening, false)]
    {
        let (winner, other) = (app.shopper().await, app.shopper().await);
        let drop = shop.publish(stock.clone()).await;
        let beside = join_all((0..3).map(|_| neighbour.publish(stock.clone()))).await;
        let (used, spare) = (drop.ticket(&winner).await, drop.ticket(&winner).await);
        drop.claim(&winner, &used).await.expect(201);

        // While one shared transaction waits to count its coupon, the rest gather into the next.
        let lock =
            format!("BEGIN; SELECT 1 FROM issue_counts WHERE template_id = {} FOR UPDATE", plug.id);
        holder.execute(AssertSqlSafe(lock)).await.unwrap();
        let rush = async {
            until_blocked_in(&app, "INSERT INTO issue_counts").await;
            let again = drop.claim(&winner, if is_replay { &used } else { &spare });
            tokio::join!(again, join_all(beside.iter().map(|drop| drop.grab(&other))))
        };
        let release = async {
            let have_queued = async || app.engine.claims.waiting_for_group_commit() == 4;
            eventually("all four drops had queued", have_queued).await;
            holder.execute("ROLLBACK").await.unwrap();
        };
        let (first, (again, others), ()) = tokio::join!(plug.grab(&other), rush, release);
        assert_eq!(again.gist(), if is_replay { "200" } else { "409 limit_reached" });
        others.iter().chain([&first]).for_each(|answer| assert_eq!(answer.gist(), "201"));
        assert!(took_the_fallback(&app).await);
        // The drop's holders are now looked up first.
        assert_eq!(drop.grab(&other).await.gist(), "201");
        assert_eq!(drop.claim(&winner, &spare).await.gist(), "409 limit_reached");
        assert!(!took_the_fallback(&app).await);
    }
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_batch_that_is_too_large_for_one_round_trip_is_written_whole() {
    let (app, shop, checkout) = App::with_checkout().await;
    let line = |n: u32| json!({ "id": format!("{n:'>128}"), "sku": "\\".repeat(64), "quantity": 1, "unit_price": 1000 });
    let (lines, mut holder) = (Vec::from_iter((0..1000).map(line)), app.mysql().await);
    let codes = join_all((0..6).map(|_| shop.coupon(json!({})))).await;
    // Each hold is about 700 kB of SQL. While the first waits for the lock, the rest gather into
    // one batch.
    checkout.end("unheld", "confirm").await.expect(404);
    holder
        .execute("BEGIN; SELECT 1 FROM locks WHERE purpose = 'checkout' FOR UPDATE")
        .await
        .unwrap();
    let mut holds =
        codes.iter().map(|code| checkout.hold(code, json!({ "codes": [code], "lines": lines })));
    let first = holds.next().unwrap();
    let rest = async {
        until_blocked_in(&app, "INSERT INTO locks").await;
        join_all(holds).await
    };
    let release = async {
        eventually("the rest had queued", async || app.engine.checkout.waiting() == 5).await;
        holder.execute("ROLLBACK").await.unwrap();
    };
    let (first, rest, ()) = tokio::join!(first, rest, release);
    let answers = [first].into_iter().chain(rest);
    for (code, answer) in codes.iter().zip(answers) {
        assert_eq!(checkout.client.get(&checkout.path(code)).await.json, answer.expect(201).json);
    }
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_win_is_announced_once_and_as_it_was_issued_however_late_its_job_runs() {
    let (receiver, app) = (Receiver::start().await, App::start_with(Receiver::allow).await);
    let (shop, deaf) = (app.shop().await, app.shop().await);
    receiver.subscribe(&shop, "ok", &["coupon.issued"]).await.expect(201);
    receiver.subscribe(&deaf, "ok", &["coupon.revoked"]).await.expect(201);
    let ana = app.shopper().await;
    deaf.publish(json!({})).await.grab(&ana).await.expect(201);
    let won = shop.publish(json!({})).await.grab(&ana).await.expect(201);
    shop.owner
        .post(&format!("{}/coupons/{}/revoke", shop.path, won.field("id")), json!({}))
        .await
        .expect(200);
    // A second copy of the job stands for a worker that died after its commit.
    let jobs = "FROM jobs WHERE queue = 'announcements' AND payload LIKE '%announce_issued%'";
    assert_eq!(app.count(&format!("SELECT COUNT(*) {jobs}")).await, 1);
    app.sql(&format!(
        "INSERT INTO jobs (queue, lane, payload, run_at) SELECT queue, lane, payload, run_at {jobs}"
    ))
    .await;

    let app = app.with_workers();
    app.finish_jobs().await;
    let [item] = &receiver.messages("coupon.issued", 1).await.concat()[..] else {
        panic!("told twice")
    };
    for field in ["id", "code", "status", "issued_at", "expires_at", "updated_at", "link"] {
        assert_eq!(item[field], won.json[field], "{field}");
    }
}
