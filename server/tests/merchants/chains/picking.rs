//! Tests of picking a coupon's branches among many.

use super::{paste, stops};
use crate::support::App;

#[tokio::test]
async fn a_coupons_branches_are_ticked_typed_or_pasted_and_an_unknown_one_is_named() {
    let app = App::start().await;
    let shop = app.shop().await;
    let ticked = format!("branch_{}", shop.branch("Main St, Dover").await);
    paste(&shop, &stops(300)).await.expect(200);
    let path = format!("{}/templates/new", shop.path);
    let submit = async |list: &str| {
        let fields = [
            ("name", "Lunch"),
            ("kind", "amount"),
            ("amount", "3"),
            ("stock", "10"),
            ("per_person", "1"),
            (ticked.as_str(), "on"),
            ("branch_name_0", "stop 0007"),
            ("branch_list", list),
        ];
        shop.owner.submit(&path, &fields).await
    };
    let refused = submit("Stop 0001\r\nNowhere").await.expect(422).text;
    assert!(refused.contains("No branch is called “Nowhere”") && refused.contains("stop 0007"));
    let folds = refused.split("<details").skip(1).filter_map(|rest| rest.split_once('>'));
    let open =
        Vec::from_iter(folds.filter(|(tag, _)| tag.contains("fold") && tag.contains("open")));
    assert!(matches!(open[..], [(_, inside)] if inside.contains("Conditions")), "{open:?}");
    assert!(refused.matches("type=\"checkbox\"").count() < 30);

    let made = submit("Main St, Dover\r\nStop 0001, Stop 0002\r\n\r\nStop 0003").await.expect(303);
    let page = shop.owner.page(made.header("location")).await.text;
    assert!(page.contains("Only at Main St, Dover, Stop 0001, Stop 0002 and 2 more"));
}
