//! Everything that a release stored reads back as it did then.

use jiff::{SignedDuration, Timestamp};
use reqwest::Method;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{read, upgraded::on_each_release};

/// Today's answer may have more fields. Its times must have moved as the stored ones were moved.
fn assert_holds(at: &str, old: &Value, new: &Value, shift: SignedDuration) {
    let time = |value: &Value| value.as_str()?.parse::<Timestamp>().ok();
    match (old, time(old)) {
        (Value::Object(fields), _) => {
            for (name, old) in fields {
                let new = new.get(name).unwrap_or_else(|| panic!("{at}.{name} is gone"));
                assert_holds(&format!("{at}.{name}"), old, new, shift);
            }
        }
        (Value::Array(items), _) => {
            assert_eq!(new.as_array().map(Vec::len), Some(items.len()), "{at}: {new}");
            for (index, old) in items.iter().enumerate() {
                // The dashboard's lines that tie come in any order, so each is found by its subject.
                let line = |of: &Value| new.as_array()?.iter().find(|line| line["of"] == *of);
                let new = old.get("of").and_then(line).unwrap_or(&new[index]);
                assert_holds(&format!("{at}[{index}]"), old, new, shift);
            }
        }
        (_, Some(then)) => assert_eq!(time(new), Some(then + shift), "{at}"),
        (Value::String(url), _) if url.ends_with("/replaced-by-the-tests") => {}
        _ => assert_eq!(new, old, "{at}"),
    }
}

#[tokio::test]
async fn the_api_gives_the_answers_that_the_release_gave_and_its_pages_and_pictures_show() {
    on_each_release("web", async |it| {
        for line in read(it.release, "answers.jsonl").lines() {
            let old: Value = serde_json::from_str(line).unwrap();
            let [who, path] = ["who", "path"].map(|name| old[name].as_str().unwrap());
            let new = it.person(who).get(path).await.expect(200).json;
            assert_holds(path, &old["answer"], &new, it.stores.shift);
        }
        let (owner, shop) = (&it.shop.owner, &it.shop.path);

        for (page, shown) in [
            (format!("{shop}/activity"), "Red mug"),
            (it.path("distributions", "sent_list"), "nonsense"),
            (format!("/drops/{}", it.fact("drop")), "Tea 茶 🍵"),
            (format!("/offers/{}", it.fact("sale_offer")), it.fact("picture_link")),
        ] {
            assert!(owner.page(&page).await.expect(200).text.contains(shown), "{page}: {shown}");
        }
        owner.page("/operator").await.expect(200);
        let picture = it.node.visitor().request(Method::GET, it.fact("picture_link")).send().await;
        let picture = picture.unwrap().bytes().await.unwrap();
        assert_eq!(hex::encode(Sha256::digest(picture)), it.fact("picture_sha256"));

        // This node is no worker, so the workbook can only be the one that the release built.
        let rows = it.list("sent_list").workbook("issued.xlsx", "en").await;
        assert_eq!(rows[1][0], "mailed@example.com");
        assert!(rows[1][2].ends_with(it.fact("coupon_link")), "{rows:?}");
    })
    .await;
}
