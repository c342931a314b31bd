//! Tests of shops with many branches: importing and picking them, and managers limited to some.

mod importing;
mod joining;
mod managers;
mod picking;

use reqwest::{Method, multipart::Form};

use crate::support::{Answer, Shop};

async fn paste(shop: &Shop, names: &str) -> Answer {
    import(shop, Form::new().text("names", names.to_owned())).await
}

async fn import(shop: &Shop, form: Form) -> Answer {
    let path = format!("{}/branches/import", shop.path);
    Answer::to(shop.owner.api(Method::POST, &path).multipart(form)).await
}

/// Lists the names `Stop 0001` and on, one to a line.
fn stops(count: usize) -> String {
    Vec::from_iter((1..=count).map(|number| format!("Stop {number:04}"))).join("\n")
}
