//! Tests of how long a code works, and of the limits on guessing it.

use futures_util::future::join_all;
use serde_json::json;

use super::{KAI, REFUSED, account_of, wrong};
use crate::support::{App, PASSWORD};

#[tokio::test]
async fn a_code_works_once_for_ten_minutes_and_until_its_fifth_wrong_try() {
    let app = App::start().await;
    let visitor = app.visitor();
    for (wrong_tries, age_seconds, expected) in
        [(4, 0, "200"), (5, 0, REFUSED), (0, 480, "200"), (0, 600, REFUSED)]
    {
        let (id, code) = app.new_login_code(&visitor, KAI).await;
        for _ in 0..wrong_tries {
            assert_eq!(visitor.submit_login_code(&id, &wrong(&code)).await.gist(), REFUSED);
        }
        app.age_login_code(&id, age_seconds).await;
        assert_eq!(visitor.submit_login_code(&id, &code).await.gist(), expected);
        assert_eq!(visitor.submit_login_code(&id, &code).await.gist(), REFUSED);
    }

    // What is no code at all, or comes with a forged id, costs the owner no try.
    let (id, code) = app.new_login_code(&visitor, KAI).await;
    let forged = format!("{}{}", &id[..16], "0".repeat(32));
    let (own, right) = (id.as_str(), code.as_str());
    let junk = [(own, ""), (own, "12345"), (own, "abcdef"), (forged.as_str(), right), ("x", right)];
    for (id, code) in junk.repeat(2) {
        assert_eq!(visitor.submit_login_code(id, code).await.gist(), REFUSED);
    }
    let widen = |digit: char| char::from_u32(digit as u32 - '0' as u32 + '０' as u32).unwrap();
    let typed = format!(" {} {}\n", &code[..3], String::from_iter(code[3..].chars().map(widen)));
    visitor.submit_login_code(&id, &typed).await.expect(200);

    app.assert_books_balance().await;
    app.sql("UPDATE login_codes SET wrong_tries = 5 WHERE wrong_tries = 4").await;
    assert!(app.mismatches().await[0].contains("5 wrong tries before its use"));
}

#[tokio::test]
async fn an_address_gets_twenty_wrong_tries_a_day_on_all_nodes_and_keeps_its_password() {
    let app = App::start().await;
    let (visitor, other) = (app.visitor(), app.node(90).await.visitor());
    let kai = app.sign_in_by_code(&visitor, KAI).await;
    let (account, (_, code)) = (account_of(&kai).await, app.new_login_code(&kai, KAI).await);
    let password = json!({ "new_password": PASSWORD, "proof": { "code": code } });
    kai.put("/account/password", password).await.expect(204);

    let mut guesses = Vec::new();
    for _ in 0..6 {
        let (id, code) = app.new_login_code(&visitor, KAI).await;
        guesses.push((id, wrong(&code)));
    }
    let tries = guesses.iter().flat_map(|(id, guess)| {
        [&visitor, &other].repeat(4).into_iter().map(move |node| node.submit_login_code(id, guess))
    });
    assert!(join_all(tries).await.iter().all(|answer| answer.gist() == REFUSED));
    let counted = "SELECT CAST(SUM(wrong_tries) AS SIGNED) FROM login_codes";
    assert_eq!(app.count(counted).await, 20);

    for key in app.redis::<Vec<String>>(&["KEYS", "~*"]).await {
        app.redis::<i64>(&["DEL", &key]).await;
    }
    let (id, code) = app.new_login_code(&other, KAI).await;
    let locked = other.submit_login_code(&id, &code).await.expect(401);
    assert!(locked.field("message").contains("Use your password"), "{}", locked.text);
    visitor.sign_in("kai@x.example", PASSWORD).await.expect(200);
    app.sign_in_by_code(&visitor, "email:lee@x.example").await;
    app.assert_books_balance().await;

    for (old, _) in &guesses {
        app.age_login_code(old, 25 * 3_600).await;
    }
    assert_eq!(other.submit_login_code(&id, &code).await.expect(200).field("id"), account);
}
