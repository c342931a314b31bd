//! Tests of importing, searching and paging branches.

use reqwest::{
    Method,
    multipart::{Form, Part},
};

use super::{import, paste, stops};
use crate::support::{Answer, App};

fn file(bytes: &'static [u8]) -> Form {
    Form::new().part("file", Part::bytes(bytes).file_name("branches.csv"))
}

fn names(answer: &Answer, list: &str) -> Vec<String> {
    let listed = answer.json[list].as_array().unwrap().iter();
    listed.map(|it| it["name"].as_str().unwrap().to_owned()).collect()
}

#[tokio::test]
async fn an_import_says_what_it_added_and_what_was_there() {
    let app = App::start().await;
    let shop = app.shop().await;
    shop.branch("North").await;
    let list = b"Maria's;\n\nNo;Branch name\n1;NORTH\n2;South\n;\n3;south\n4;East\n";
    let done = import(&shop, file(list)).await.expect(200);
    assert_eq!(names(&done, "added"), ["South", "East"]);
    assert_eq!(names(&done, "existing"), ["North"]);
    assert_eq!((done.number("repeats"), done.number("headings")), (1, 2));
}

#[tokio::test]
async fn a_list_with_a_problem_adds_nothing() {
    let app = App::start().await;
    let shop = app.shop().await;
    shop.branch("North").await;
    let long = paste(&shop, &format!("South\n\n{}", "x".repeat(101))).await;
    assert_eq!(long.gist(), "422 invalid names");
    assert!(long.field("message").contains("row 3"));
    let unnamed = import(&shop, file(b"Name,City\nSouth,Deal\n,Dover\n")).await;
    assert_eq!(unnamed.field("message"), "Row 3 has no name.");
    assert_eq!(import(&shop, file(b"PK\x03\x04broken")).await.gist(), "422 invalid file");
    assert_eq!(paste(&shop, " \n").await.gist(), "422 invalid names");
    assert_eq!(paste(&shop, &stops(2_000)).await.gist(), "409 conflict");
    assert_eq!(app.count("SELECT COUNT(*) FROM branches").await, 1);
    paste(&shop, &stops(1_999)).await.expect(200);
}

#[tokio::test]
async fn a_double_tap_reports_the_one_import_and_the_list_is_searched_and_paged() {
    let app = App::start().await;
    let shop = app.shop().await;
    let path = format!("{}/branches", shop.path);
    for _ in 0..2 {
        let form = Form::new().text("once", "1").text("names", stops(60));
        let post = shop.owner.request(Method::POST, &format!("{path}/import")).multipart(form);
        let sent = Answer::to(post).await.expect(303);
        let report = shop.owner.page(sent.header("location")).await.text;
        assert!(report.contains("Branches added: 60.") && !report.contains("Already there"));
    }
    let first = shop.owner.page(&path).await.text;
    assert!(first.contains("Stop 0050") && !first.contains("Stop 0051"));
    let fiftieth = shop.owner.get(&format!("{path}?q=0050")).await.items()[0]["id"].clone();
    let second = shop.owner.page(&format!("{path}?after={}", fiftieth.as_str().unwrap())).await;
    assert_eq!(second.text.matches("Stop 00").count(), 10);
    let found = shop.owner.page(&format!("{path}?q=STOP+006")).await.text;
    assert_eq!(found.matches("Stop 00").count(), 1);
}

#[tokio::test]
async fn the_staff_page_still_takes_release_ones_commands_on_branches() {
    let app = App::start().await;
    let shop = app.shop().await;
    let (staff, north) = (format!("{}/staff", shop.path), shop.branch("North").await);
    for (command, name) in [("add", "South"), ("rename", "Harbour"), ("close", "")] {
        let fields = [("command", command), ("id", north.as_str()), ("name", name)];
        shop.owner.submit(&staff, &fields).await.expect(303);
    }
    let listed = shop.owner.get(&format!("{}/branches", shop.path)).await;
    assert_eq!(names(&listed, "items"), ["South", "Harbour"]);
    assert_eq!(listed.items()[1]["closed"], true);
}
