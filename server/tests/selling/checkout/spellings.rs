//! Tests that a code is found however it was pasted or typed.

use serde_json::{Value, json};

use crate::support::{App, cart, lines};

fn by_ana(codes: &[&str]) -> Value {
    json!({ "codes": codes, "holder": "customer:ana", "lines": lines(&[1000]) })
}

/// Returns ways in which a code that is written with dashes may arrive.
fn manglings(code: &str) -> Vec<String> {
    let dashes = ["_", ".", "ー", "ｰ", "。", "＿", "\u{200b}", "\u{ad}", "\u{2060}", "\u{2e3a}"];
    let wrapped = [format!("\u{202a}{code}\u{202c}"), format!("\u{feff}\u{200f}{code}\u{200e}.")];
    dashes.into_iter().map(|dash| code.replace('-', dash)).chain(wrapped).collect()
}

#[tokio::test]
async fn a_code_is_found_through_invisible_marks_and_stand_ins_for_its_dashes() {
    let (app, shop, checkout) = App::with_checkout().await;
    shop.publish(json!({ "public_code": "WELCOME10" })).await;
    let dashed = |code: &str| format!("{}-{}-{}", &code[..5], &code[5..10], &code[10..]);
    let coupon = shop.coupon(json!({})).await;
    for (written, code) in [("welcome-10", "WELCOME10"), (&dashed(&coupon), &coupon)] {
        for typed in manglings(written) {
            let quote = checkout.quote(by_ana(&[&typed])).await;
            assert_eq!(quote.json["codes"][0]["code"], code, "{typed:?}: {}", quote.text);
        }
    }
    let order = shop.sale(&[("A", 5, 5)], json!({})).await.buy(&shop.owner, 0, 1).await;
    let till = format!("{}/till", shop.path);
    for typed in manglings(&dashed(&order.field("token"))) {
        assert!(shop.owner.submit(&till, &[("code", &typed)]).await.text.contains("Mark as paid"));
    }
    let twice = cart(&[&coupon, &dashed(&coupon).replace('-', "ー")], &[1000]);
    assert_eq!(checkout.buy("1", twice).await.number("discount"), 300);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_public_code_may_be_in_any_script_and_keeps_its_spelling() {
    let (app, shop, checkout) = App::with_checkout().await;
    for (code, typings) in [
        ("İNDİRİM10", &["indirim10", "ındırım10", "i\u{307}ndi\u{307}ri\u{307}m10"][..]),
        ("ส่งฟรี", &["ส่ง\u{200b}ฟรี"]),
        ("नमस्ते10", &["नमस्\u{200d}ते 10"]),
        ("セール10", &["セ-ル10", "ｾｰﾙ10"]),
        ("GROẞ", &["groß", "gross"]),
    ] {
        let template = shop.publish(json!({ "public_code": code, "stackable": true })).await;
        assert_eq!(template.stored().await["public_code"], code);
        assert_eq!(shop.create(json!({ "public_code": typings[0] })).await.status, 409, "{code}");
        // Every spelling at once is still one code, and so is a repeat in another spelling.
        checkout.hold(code, by_ana(&[&[code], typings].concat())).await.expect(201);
        for typed in typings {
            let held = checkout.hold(code, by_ana(&[typed])).await.expect(200);
            assert_eq!(
                held.json["codes"],
                json!([{ "code": code, "name": "Lunch", "discount": 300 }]),
                "{typed}"
            );
        }
        checkout.end(code, "confirm").await.expect(200);
        checkout.hold(code, by_ana(&[typings[0]])).await.expect(200);
        assert_eq!(template.stored().await["issued"], 1);
    }
    for code in ["50%OFF", "\u{301}\u{301}\u{301}", "\u{3164}\u{3164}\u{3164}", "A\u{200b}_B"] {
        assert_eq!(
            shop.create(json!({ "public_code": code })).await.gist(),
            "422 invalid public_code"
        );
    }
    app.assert_books_balance().await;
}
