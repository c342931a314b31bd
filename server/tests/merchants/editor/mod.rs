//! Tests of the forms that make and edit offers.

mod coupons;
mod deals;
mod photos;
mod sales;
mod who;

use reqwest::Method;

use crate::support::{Answer, Client};

const TEA: &str = "name=Tea&kind=amount&amount=3&audience=drop&stock=10&per_person=1";

/// Splits a form that is written as a query string, with nothing escaped.
fn fields(form: &str) -> Vec<(&str, &str)> {
    form.split('&').filter_map(|pair| pair.split_once('=')).collect()
}

async fn submit(owner: &Client, path: &str, form: &str) -> Answer {
    owner.submit(path, &fields(form)).await
}

async fn in_chinese(owner: &Client, path: &str) -> String {
    let request = owner.request(Method::GET, path).header("accept-language", "zh-CN");
    Answer::to(request).await.expect(200).text
}

/// Returns the path that a form led to, without its query.
fn destination(answer: Answer) -> String {
    answer.expect(303).header("location").split('?').next().unwrap().to_owned()
}
