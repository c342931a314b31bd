//! "Remind me" survives a sign-in, and never leads to an error page.

use serde_json::json;

use super::text;
use crate::support::{App, in_minutes};

const REMINDERS: &str = "SELECT COUNT(*) FROM reminders";

#[tokio::test]
async fn a_press_is_finished_after_signing_in_but_a_mere_link_sets_nothing() {
    // With no way to deliver a code, the press leads to the sign-in page.
    let app = App::start_with(|options| options.sms.url = None).await;
    let drop = app.shop().await.publish(json!({ "opens_at": in_minutes(120) })).await;
    let (page, path) = (format!("/drops/{}", drop.id), format!("/drops/{}/reminder", drop.id));
    let pressed = app.visitor().submit(&path, &[("remind", "true"), ("next", &page)]).await;
    let ana = app.visitor().register("ana").await;
    let finish = ana.page(pressed.header("location")).await.expect(303);
    let finish = finish.header("location");
    assert!(finish.starts_with(&path), "{finish}");

    assert_eq!(ana.page(finish).await.expect(303).header("location"), page);
    assert_eq!(app.count(REMINDERS).await, 0);

    let same_browser = ana.with_cookie(&format!("{}; {}", ana.cookie, pressed.cookie()));
    let finished = same_browser.page(finish).await.expect(303);
    assert_eq!(finished.header("location"), page);
    assert!(finished.header("set-cookie").contains("Max-Age=0"));
    assert_eq!(app.count(REMINDERS).await, 1);
    let shown = text(&ana, &page).await;
    assert!(shown.contains("Cancel reminder") && !shown.contains("DIBS_"));
}

#[tokio::test]
async fn a_press_after_the_opening_or_the_end_leads_back_to_the_page() {
    let app = App::start().await;
    let (drop, ana) = (app.shop().await.publish(json!({})).await, app.shopper().await);
    let page = format!("/drops/{}", drop.id);
    let press = async || ana.submit(&format!("{page}/reminder"), &[("remind", "true")]).await;
    assert_eq!(press().await.expect(303).header("location"), page);
    assert!(!text(&ana, &page).await.contains("Remind me"));
    drop.step("end").await.expect(200);
    assert_eq!(press().await.expect(303).header("location"), page);
    assert_eq!(app.count(REMINDERS).await, 0);
}
