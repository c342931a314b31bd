//! Tests that the manual's privileges are all that Dibs needs, and that it asks for each by name.

use dibs_engine::{Engine, Options};
use serde_json::json;

use crate::support::App;

#[tokio::test]
async fn the_start_names_a_missing_privilege_and_needs_only_those_in_the_manual() {
    let manual = include_str!("../../../../docs/operations.md");
    let listed = manual.split_once("GRANT ").unwrap().1.split_once(" ON ").unwrap().0;
    let (root, name) = (App::start().await, format!("test_{}", rand::random::<u64>()));
    let user = format!("'{name}'@'localhost'");
    root.sql(&format!("CREATE DATABASE {name}; CREATE USER {user}")).await;
    let database = root.options.database.clone().username(&name).database(&name);
    let options = Options { database, redis_prefix: format!("{name}:"), ..root.options.clone() };
    let refusal = async || format!("{:#}", Engine::start(options.clone()).await.err().unwrap());
    let grant = format!("GRANT {listed} ON `{name}`.* TO");

    assert!(refusal().await.contains(&grant));
    let is_mariadb = root.count("SELECT VERSION() LIKE '%MariaDB%'").await == 1;
    // MariaDB makes foreign keys without REFERENCES.
    for privilege in listed.split(", ").filter(|it| !(is_mariadb && *it == "REFERENCES")) {
        root.sql(&format!("{grant} {user}; REVOKE {privilege} ON `{name}`.* FROM {user}")).await;
        let said = refusal().await;
        assert!(said.contains(&format!("lacks {privilege};")), "{said}");
        assert!(said.ends_with(&format!("{grant} {user}")), "{said}");
    }

    root.sql(&format!("{grant} {user}")).await;
    let app = App::serve(options, dibs::http::routes()).await;
    let shop = app.shop().await;
    shop.publish(json!({})).await.grab(&shop.owner).await.expect(201);
    app.assert_books_balance().await;
}
