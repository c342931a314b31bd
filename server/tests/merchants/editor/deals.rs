//! Tests of the form for each kind of deal: its presets, its words, and "Try a cart".

use serde_json::json;

use super::{destination, in_chinese, submit};
use crate::support::{App, cart};

const DROP: &str = "name=Deal&audience=drop&stock=10&per_person=1";
const ONE_FREE: &str = "kind=buy_get&buy=1&get=1&reward=free";

fn assert_says(page: &str, all: &[&str]) {
    for words in all {
        assert!(page.contains(words), "{words} is not in {page}");
    }
    assert!(!page.contains("Unknown localization"));
}

#[tokio::test]
async fn each_kind_has_a_preset_and_reads_as_a_sign_would_in_both_languages() {
    let app = App::start().await;
    let owner = app.shopper().await;
    let input =
        json!({ "name": "茶馆", "currency": "CNY", "time_zone": "Asia/Shanghai", "country": "CN" });
    let shop = format!("/shops/{}", owner.post("/shops", input).await.expect(201).field("id"));
    let (new, goals) =
        (format!("{shop}/templates/new"), owner.page(&format!("{shop}/offers/new")).await.text);
    for (goal, words) in [
        ("one-free", "优惠按价低的商品计算"),
        ("second-cup", "value=\"第二杯半价\""),
        ("every", "每满30减5"),
        ("tiers", "满50减5、满100减15"),
        ("price", "value=\"price\" checked"),
        ("automatic", "value=\"automatic\" checked"),
        ("own", "name=\"own_codes\" checked"),
    ] {
        assert_says(&goals, &[&format!("templates/new?goal={goal}\"")]);
        assert_says(&in_chinese(&owner, &format!("{new}?goal={goal}")).await, &[words]);
    }

    let tiers = "kind=tiers&tier_0_spend=200&tier_0_off=8&tier_0_unit=zhe&tier_2_spend=50元\
        &tier_2_off=5&tier_2_unit=amount&tier_3_spend=100&tier_3_off=15%&tier_3_unit=percent";
    let limited = "kind=amount&amount=5&min_spend=50&min_spend_counts=cart&min_quantity=2\
        &tags=tea&except_tags=sale&first_order_only=on";
    let deals: [(&str, &[&str], &[&str]); 8] = [
        (ONE_FREE, &["Buy one, get one free"], &["买一送一"]),
        ("kind=buy_get&buy=1&get=1&reward=half", &["Second one half price"], &["第二件半价"]),
        (
            "kind=buy_get&buy=２&get=1&reward=free&max_sets=1",
            &["Buy 2, get 1 free", "Once per order"],
            &["买二送一", "每单限享 1 次"],
        ),
        (
            "kind=buy_get&buy=1&get=1&reward=percent&percent=30&skus=Latte&get_skus=Cookie",
            &["Buy 1, add 1 at 30% off", "When you buy Latte", "The discount is on Cookie"],
            &["买1件，7折换购1件"],
        ),
        ("kind=every&every_spend=30&amount=5&cap=20", &["off every"], &["每满30减5", "最多减20元"]),
        (tiers, &["Spend more, save more"], &["满50减5", "满100享8.5折", "满200享8折"]),
        ("kind=price&unit_price=9.9&max_units=2", &["Up to 2 items per order"], &["特价9.90元"]),
        (
            limited,
            &["Only on “tea” items", "Excludes “sale” items", "When you buy 2 or more"],
            &["满50减5", "门槛按整单金额计算", "仅限首单"],
        ),
    ];
    for (deal, english, chinese) in deals {
        let path = destination(submit(&owner, &new, &format!("{DROP}&{deal}&publish=yes")).await);
        let public = format!("/drops/{}", owner.get(&path).await.field("id"));
        assert_says(&owner.page(&public).await.text, english);
        assert_says(&in_chinese(&owner, &public).await, chinese);
        // The form's preview is made from the fields, so it shows that they came back whole.
        assert_says(&in_chinese(&owner, &format!("{path}/edit")).await, chinese);
    }

    let twice = format!("{DROP}&{}", tiers.replace("tier_3_spend=100", "tier_3_spend=200"));
    let refused = submit(&owner, &new, &twice).await.expect(422).text;
    assert_says(
        &refused,
        &["This is listed twice", "id=\"tier_2_spend\" name=\"tier_2_spend\" aria-invalid"],
    );
}

#[tokio::test]
async fn a_cart_is_tried_on_what_is_typed_and_nothing_is_saved() {
    let app = App::start().await;
    let shop = app.shop().await;
    let new = format!("{}/templates/new", shop.path);
    let offer = format!("{ONE_FREE}&skus=Latte&audience=drop&terms=Be kind&stock=soon");
    let typed = "try_price_1=4.50&try_product_2=LATTE&try_price_2=$4&try_product_3=Bun\
        &try_price_3=1&try_quantity_3=3";
    for button in ["try_cart=yes", "enter=yes"] {
        let page =
            submit(&shop.owner, &new, &format!("{offer}&{typed}&{button}")).await.expect(200);
        let kept = ["Be kind", "value=\"soon\"", "value=\"LATTE\""];
        assert_says(&page.text, &[["$11.50", "-$4.00", "$7.50"], kept].concat());
    }
    for (rest, status, words) in [
        ("try_price_1=4.50", 200, "Nothing comes off this cart."),
        ("try_price_1=four", 422, "value=\"four\""),
        ("try_price_1=4&try_quantity_1=0", 422, "Enter a number from 1 to"),
        ("try_price_1=4&min_quantity=few", 422, "aria-invalid"),
    ] {
        let page = submit(&shop.owner, &new, &format!("{offer}&{rest}&try_cart=yes")).await;
        assert_says(&page.expect(status).text, &[words, "Be kind"]);
    }
    assert_eq!(app.count("SELECT COUNT(*) FROM templates").await, 0);

    let drop = shop.publish(json!({})).await;
    let edit = format!("{DROP}&kind=every&every_spend=30&amount=5&try_price_1=95&try_cart=yes");
    let page = submit(&drop.owner, &format!("{}/edit", drop.path), &edit).await.expect(200);
    assert_says(&page.text, &["-$15.00", "$80.00"]);
    assert_eq!(drop.stored().await["discount"]["kind"], "amount");
}

#[tokio::test]
async fn an_automatic_offer_has_no_limits_but_its_budget_and_own_codes_start_with_no_stock() {
    let (_app, shop, checkout) = App::with_checkout().await;
    let new = format!("{}/templates/new", shop.path);
    let form = "name=Pairs&audience=automatic&stock=x&per_person=x&valid_for=x&own_codes=on";
    let form = format!("{form}&{ONE_FREE}&restore_on_refund=on&budget=10");
    let path = destination(submit(&shop.owner, &new, &format!("{form}&publish=yes")).await);
    let bought = checkout.buy("1", cart(&[], &[450, 400])).await;
    assert_eq!(bought.number("discount"), 400);

    let page = shop.owner.page(&path).await.text;
    assert_says(&page, &["It needs no code", "$6 left of a budget of $10", "No limit"]);
    assert!(!page.contains("999,999") && !page.contains("Valid for") && !page.contains("Restock"));
    let edit = format!("{path}/edit");
    destination(submit(&shop.owner, &edit, &form.replace("budget=10", "budget=25")).await);
    let list = shop.owner.page(&format!("{}/offers?kind=automatic", shop.path)).await.text;
    assert_says(
        &list,
        &["Pairs", "Buy one, get one free", "$21 left of a budget of $25", "Used: 1"],
    );
    let refused = submit(&shop.owner, &edit, &format!("{form}&except_tags=sale")).await;
    assert_says(&refused.text, &["show their saved values again"]);
    assert_says(&page, &["<dt>Uses<!></dt><dd>1<", "Nobody will be able to use it again"]);
    for (command, notice) in [("pause", "Nobody can use it"), ("end", "applies to no new orders")] {
        shop.owner.submit(&path, &[("command", command)]).await.expect(303);
        assert_says(&shop.owner.page(&format!("{path}?done={command}")).await.text, &[notice]);
    }

    let own = format!(
        "{DROP}&kind=amount&amount=3&budget=x&own_codes=on&own_code_link=https://a.example/"
    );
    assert_says(
        &submit(&shop.owner, &new, &own).await.expect(422).text,
        &["value=\"https://a.example/\""],
    );
    let path = destination(submit(&shop.owner, &new, &format!("{own}{{code}}")).await);
    assert_eq!(shop.owner.get(&path).await.number("stock"), 0);
    assert_says(&shop.owner.page(&path).await.text, &[&format!("{path}/own-codes")]);
}
