//! Tests of what a list shows before it is sent: its problems, its hidden rows and its other sheets.

use serde_json::json;

use crate::support::App;

/// Two tables of a web page. The first has a hidden row, and a person who refused marketing.
const FILTERED: &str = "<table><tr><th>Email<th>Newsletter<tr><td>a@x.example<td>no\
    <tr style='display:none'><td>b@x.example<td>yes</table>\
    <table><tr><th>Phone<tr><td>+12025550143</table>";

#[tokio::test]
async fn a_preview_lists_every_problem_however_far_down_it_is() {
    let app = App::start().await.with_workers();
    let drop = app.shop().await.publish(json!({})).await;
    let row = |number: u32| match number {
        20 => "twenty@\n".to_owned(),
        2_500 => ",nobody\n".to_owned(),
        3_400 => "c2@x.example\n".to_owned(),
        _ => format!("c{number}@x.example\n"),
    };
    let list = format!("Email,Username\n{}", String::from_iter((2..=3_500).map(row)));
    let draft = drop.send(list, &[("draft", "true")]).await;
    assert_eq!(draft.problems().await, ["20 invalid", "2500 unknown_account", "3400 duplicate"]);
    assert_eq!(draft.now().await["problems"], 3);
    let page = draft.page().await;
    for shown in ["twenty@", "No account has this username", "The same person as row 2."] {
        assert!(page.contains(shown), "{shown}");
    }

    let list = format!("Email\n{}", String::from_iter((2..=150).map(|n| format!("bad{n}@\n"))));
    let draft = drop.send(list, &[("draft", "true")]).await;
    let page = draft.page().await;
    assert!(page.contains("bad101@") && !page.contains("bad102@") && page.contains("?after=101"));
    let rest = draft.owner.page(&format!("{}?after=101", draft.path)).await.text;
    assert!(rest.contains("bad102@") && rest.contains("bad150@"));
}

#[tokio::test]
async fn the_merchant_is_told_of_hidden_rows_and_chooses_whether_they_are_sent() {
    let app = App::start().await.with_workers();
    let drop = app.shop().await.publish(json!({})).await;
    let draft = drop.send(FILTERED, &[("draft", "true")]).await;
    assert!(draft.page().await.contains("1 row is hidden"));
    for (fields, rows, shown) in [
        (&[("command", "skip-hidden")][..], 1, "1 hidden row is left out"),
        (&[("command", "choose"), ("sheet", "1"), ("column", "1")], 1, "1 hidden row is left out"),
        (&[("command", "include-hidden")], 2, "It will be sent too"),
    ] {
        draft.owner.submit(&draft.path, fields).await.expect(303);
        let page = draft.page().await;
        assert!(page.contains(shown) && page.contains("Other sheets hold lists"), "{fields:?}");
        assert_eq!(draft.now().await["rows"], rows);
    }

    assert_eq!(
        drop.upload(FILTERED, &[("skip_hidden", "some")]).await.gist(),
        "422 invalid skip_hidden"
    );
    let sent = drop.send(FILTERED, &[("skip_hidden", "true")]).await;
    assert_eq!(sent.outcome().await, "done: 1 + 0 of 1");
    let it = sent.now().await;
    assert_eq!((&it["hidden_rows"], &it["skip_hidden"]), (&json!(1), &json!(true)));
    let late = sent.owner.submit(&sent.path, &[("command", "include-hidden")]).await;
    late.expect(409);
    app.assert_books_balance().await;
}

#[test]
fn check_list_notes_hidden_rows_refusals_and_other_sheets() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, FILTERED).unwrap();
    let check = |flags: &[&str]| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_dibs"));
        let output = command.arg("check-list").arg(file.path()).args(flags).output().unwrap();
        assert!(output.status.success());
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
    };
    let [people, notes] = check(&[]);
    assert_eq!(people, "email:a@x.example\nemail:b@x.example\n");
    for note in
        ["note: 1 row is hidden", "--skip-hidden", "note: 1 person refused", "note: Other sheets"]
    {
        assert!(notes.contains(note), "{notes}");
    }
    let [people, notes] = check(&["--skip-hidden"]);
    assert_eq!(people, "email:a@x.example\n");
    assert!(notes.starts_with("note: 1 hidden row is left out.\n"), "{notes}");
}

#[tokio::test]
async fn a_preview_that_another_tab_has_changed_sends_nothing() {
    let app = App::start().await.with_workers();
    let draft =
        app.shop().await.publish(json!({})).await.send(FILTERED, &[("draft", "true")]).await;
    let version = async || {
        let page = draft.page().await;
        let field = page.split('<').find(|tag| tag.contains("name=\"version\"")).unwrap();
        field.split("value=\"").nth(1).unwrap().split('"').next().unwrap().to_owned()
    };
    let send = async |version: &str| {
        draft.owner.submit(&draft.path, &[("command", "send"), ("version", version)]).await.status
    };
    let stale = version().await;
    draft.owner.submit(&draft.path, &[("command", "skip-hidden")]).await.expect(303);
    assert_eq!((send(&stale).await, draft.now().await["status"].clone()), (409, json!("draft")));
    assert_eq!(send(&version().await).await, 303);
    assert_eq!(draft.outcome().await, "done: 1 + 0 of 1");
}
