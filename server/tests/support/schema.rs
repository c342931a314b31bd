//! Gives a test's database its tables. They are copied from one that was migrated, since running
//! every migration for each test would take most of the suites' time.

use sqlx::{AssertSqlSafe, ConnectOptions, Executor, Row, mysql::MySqlConnectOptions};
use tokio::sync::OnceCell;

/// The statements that make the tables, with the rows that the migrations put in them.
static SCRIPT: OnceCell<String> = OnceCell::const_new();

/// Makes a migrated database called `name`.
pub async fn create(server: &MySqlConnectOptions, name: &str) {
    let script = SCRIPT.get_or_init(|| script(server)).await;
    let all = format!("CREATE DATABASE {name}; USE {name}; SET foreign_key_checks = 0; {script}");
    server.connect().await.unwrap().execute(AssertSqlSafe(all)).await.unwrap();
}

async fn script(server: &MySqlConnectOptions) -> String {
    let model = format!("model_{}", rand::random::<u64>());
    let mut conn = server.connect().await.unwrap();
    // A file for each table would more than double the time to make them.
    conn.execute("SET GLOBAL innodb_file_per_table = OFF").await.unwrap();
    conn.execute(AssertSqlSafe(format!("CREATE DATABASE {model}; USE {model}"))).await.unwrap();
    dibs_engine::migrate(&server.clone().database(&model)).await.unwrap();
    let mut script = String::new();
    for row in conn.fetch_all("SHOW TABLES").await.unwrap() {
        let table: String = row.get_unchecked(0);
        let shown = conn.fetch_one(AssertSqlSafe(format!("SHOW CREATE TABLE `{table}`"))).await;
        script += &format!("{};", shown.unwrap().get_unchecked::<String, _>(1));
        let any = conn.fetch_all(AssertSqlSafe(format!("SELECT 1 FROM `{table}` LIMIT 1"))).await;
        if !any.unwrap().is_empty() {
            script += &format!("INSERT INTO `{table}` SELECT * FROM {model}.`{table}`;");
        }
    }
    script
}
