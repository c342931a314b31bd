//! Tests that a ticket and a claim get the same answers whether or not they pass the router.

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{Answer, App, Client};

/// Posts a form as a browser would. Only one that says where it comes from skips the router.
async fn call(client: &Client, is_direct: bool, path: &str, form: &str) -> Answer {
    let request = client.request(Method::POST, path).header("origin", &client.url);
    let request = request.header("accept-language", "zh-CN").body(form.to_owned());
    Answer::to(if is_direct { request.header("sec-fetch-site", "same-origin") } else { request })
        .await
}

#[tokio::test]
async fn both_ways_give_the_same_wins_refusals_and_errors() {
    let app = App::start().await;
    let (drop, [ana, ben]) =
        (app.shop().await.publish(json!({ "stock": 1 })).await, app.people().await);
    let target = format!("drop={}", drop.id);
    let claim = async |shopper: &Client, is_direct| {
        let ticket = call(shopper, is_direct, "/fn/ticket", &target).await.field("Ok");
        format!("{target}&ticket={ticket}")
    };
    let (won, spare, late) =
        (claim(&ana, true).await, claim(&ana, false).await, claim(&ben, true).await);
    let forged = ana.with_cookie(&format!("{}A", &ana.cookie[..ana.cookie.len() - 8]));
    let among_others = ana.with_cookie(&format!("a=b; dibs_session=old; {} ; b", ana.cookie));
    for (client, path, form, outcome) in [
        (&ana, "/fn/grab", &*won, "won"),
        (&among_others, "/fn/grab", &won, "won"),
        (&ana, "/fn/grab", &spare, "limit_reached"),
        (&ben, "/fn/grab", &late, "sold_out"),
        (&ben, "/fn/grab", &won, "bad_ticket"),
        (&forged, "/fn/grab", &won, "unauthenticated"),
        (&app.visitor(), "/fn/ticket", &target, "unauthenticated"),
        (&ana, "/fn/ticket", "drop=1", "not_found"),
        (&ana, "/fn/ticket", "drop=1&number=x", "invalid"),
        (&ana, "/fn/grab", &target, "invalid"),
    ] {
        let mut answers = Vec::new();
        for is_direct in [true, false] {
            let mut answer = call(client, is_direct, path, form).await;
            answer.json.as_object_mut().unwrap().remove("request_id");
            answer.headers.remove("date");
            answers.push((answer.status, answer.headers, answer.json));
        }
        assert_eq!(answers[0], answers[1], "{outcome}");
        let json = &answers[0].2;
        let code = [&json["Err"]["code"], &json["code"]].into_iter().find_map(Value::as_str);
        assert_eq!(code.unwrap_or("won"), outcome);
    }
}
