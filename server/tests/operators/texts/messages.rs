//! Tests of what is texted besides codes, and of the unsubscribe link.

use serde_json::json;

use super::{WITH_TEXT, ask_code, enter_code, unsent};
use crate::support::{App, in_minutes};

#[tokio::test]
async fn accounts_with_only_a_number_are_texted_their_reminders_and_results() {
    let app = App::start().await.with_workers();
    let (shop, by_mail, mut people) = (app.shop().await, app.shopper().await, Vec::new());
    let numbers = ["+12125550101", "+12125550102"];
    for number in numbers {
        let asked = ask_code(&app, &shop, number).await.expect(202);
        people.push(enter_code(&app, &asked, &app.nth_text_to(number, 1).await).await);
    }
    let entered = "SELECT CAST(SUM(texts) AS SIGNED) FROM text_counts WHERE scope = 'entered'";
    assert_eq!(app.count(entered).await, 2);

    let name = "A name that is far too long for any text";
    let soon = shop.publish(json!({ "name": name, "opens_at": in_minutes(5) })).await;
    for person in people.iter().chain([&by_mail]) {
        person.put(&format!("/drops/{}/reminder", soon.id), json!({})).await.expect(200);
    }
    for number in numbers {
        let text = app.nth_text_to(number, 2).await;
        assert!(text.starts_with("Café: A name that is far too long... opens "), "{text}");
        assert!(text.ends_with(&format!("{}/drops/{}", app.url, soon.id)), "{text}");
    }
    app.finish_jobs().await;
    let counts = shop.owner.get(&format!("{}/mailings/{}", shop.path, soon.id)).await;
    // The mail is counted as not sent, since this app has no mail server.
    assert_eq!((counts.number("sent"), counts.number("skipped")), (2, 1));

    let fields = json!({ "allocation": "draw", "who": "phone", "stock": 1, "closes_at": in_minutes(60), "opens_at": in_minutes(-60) });
    let draw = shop.publish(fields).await;
    for person in &people {
        let ticket = json!({ "ticket": draw.ticket(person).await });
        person.post(&format!("/drops/{}/entries", draw.id), ticket).await.expect(201);
    }
    draw.close().await;
    let mut results = [app.nth_text_to(numbers[0], 3).await, app.nth_text_to(numbers[1], 3).await];
    results.sort();
    assert!(results[0].starts_with("Café, draw for Lunch: you didn't win"), "{results:?}");
    assert!(results[1].contains(&format!("you won. {}/c/", app.url)), "{results:?}");
    app.assert_books_balance().await;
}

#[tokio::test]
async fn the_link_in_a_text_unsubscribes_its_number_from_that_shop_alone() {
    let (app, number) = (App::start().await.with_workers(), "+12125550101");
    let drop = app.shop().await.publish(json!({ "per_person": 2 })).await;
    drop.send("(212) 555-0101", WITH_TEXT).await;
    let text = app.nth_text_to(number, 1).await;
    let link = &text[text.find("/unsubscribe/").unwrap()..];
    app.visitor().submit(&link.replacen('-', "-1", 1), &[]).await.expect(404);
    assert!(app.visitor().page(link).await.expect(200).text.contains(number));
    app.visitor().submit(link, &[]).await.expect(200);

    let again = drop.send(number, WITH_TEXT).await;
    let elsewhere = app.shop().await.publish(json!({})).await.send(number, WITH_TEXT).await;
    app.finish_jobs().await;
    assert_eq!(unsent(&again).await, [format!("phone:{number} unsubscribed")]);
    assert_eq!((elsewhere.mail().await.as_str(), app.texts_to(number).await.len()), ("1 sent", 2));
}
