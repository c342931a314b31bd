//! An HTTP client for the API and the pages, and helpers that read its responses.

use reqwest::{Method, RequestBuilder, header::HeaderMap, redirect::Policy};
use serde_json::{Value, json};

use super::conformance;

#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    pub url: String,
    pub cookie: String,
    key: Option<String>,
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
    pub json: Value,
}

impl Client {
    pub fn new(url: &str, cookie: &str) -> Self {
        Self::trusting(url, "").with_cookie(cookie)
    }

    /// Makes a client that trusts only the authorities in this PEM text. With no system roots to
    /// load, it is quick to make.
    pub fn trusting(url: &str, pem: &str) -> Self {
        let roots = reqwest::Certificate::from_pem_bundle(pem.as_bytes()).unwrap();
        let http =
            reqwest::Client::builder().no_proxy().redirect(Policy::none()).tls_certs_only(roots);
        dibs_engine::use_ring_for_tls();
        Self::over(http.build().unwrap(), url)
    }

    pub fn over(http: reqwest::Client, url: &str) -> Self {
        Self { http, url: url.to_owned(), cookie: String::new(), key: None }
    }

    pub fn with_key(&self, key: &str) -> Self {
        Self { key: Some(key.to_owned()), ..self.with_cookie("") }
    }

    pub fn with_cookie(&self, cookie: &str) -> Self {
        Self { cookie: cookie.to_owned(), ..self.clone() }
    }

    /// Returns the same caller, pointed at another node.
    pub fn at(&self, url: &str) -> Self {
        Self { url: url.to_owned(), ..self.clone() }
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.http.request(method, format!("{}{path}", self.url));
        match &self.key {
            Some(key) => request.bearer_auth(key),
            None => request.header("cookie", &self.cookie),
        }
    }

    pub fn api(&self, method: Method, path: &str) -> RequestBuilder {
        self.request(method, &format!("/api/v1{path}"))
    }

    pub async fn get(&self, path: &str) -> Answer {
        Answer::to(self.api(Method::GET, path)).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Answer {
        Answer::to(self.api(Method::POST, path).json(&body)).await
    }

    pub async fn post_once(&self, path: &str, key: &str, body: Value) -> Answer {
        Answer::to(self.api(Method::POST, path).header("idempotency-key", key).json(&body)).await
    }

    pub async fn put(&self, path: &str, body: Value) -> Answer {
        Answer::to(self.api(Method::PUT, path).json(&body)).await
    }

    pub async fn delete(&self, path: &str) -> Answer {
        Answer::to(self.api(Method::DELETE, path)).await
    }

    pub async fn patch(&self, path: &str, body: Value) -> Answer {
        Answer::to(self.api(Method::PATCH, path).json(&body)).await
    }

    pub async fn page(&self, path: &str) -> Answer {
        Answer::to(self.request(Method::GET, path)).await
    }

    pub async fn submit(&self, path: &str, fields: &[(&str, &str)]) -> Answer {
        Answer::to(self.request(Method::POST, path).form(fields)).await
    }

    pub async fn register(&self, username: &str) -> Self {
        let body = json!({ "username": username, "password": super::PASSWORD });
        self.with_cookie(&self.post("/accounts", body).await.expect(201).cookie())
    }

    pub async fn sign_in(&self, login: &str, password: &str) -> Answer {
        self.post("/session", json!({ "login": login, "password": password })).await
    }

    pub async fn is_signed_in(&self) -> bool {
        let status = self.get("/account").await.status;
        assert!(matches!(status, 200 | 401), "{status}");
        status == 200
    }
}

impl Answer {
    pub async fn to(request: RequestBuilder) -> Self {
        Self::try_to(request).await.unwrap()
    }

    /// Sends a request. It panics if the API's answer is not as the OpenAPI document describes it.
    pub async fn try_to(request: RequestBuilder) -> reqwest::Result<Self> {
        let (http, request) = request.build_split();
        let request = request?;
        let (method, path) = (request.method().clone(), request.url().path().to_owned());
        let response = http.execute(request).await?;
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let text = response.text().await?;
        let json = serde_json::from_str(&text).unwrap_or_default();
        if let Err(fault) = conformance::check(&method, &path, status, &json) {
            panic!("{method} {path} answered {status} against the document: {fault}\n{text}");
        }
        Ok(Self { status, headers, json, text })
    }

    #[track_caller]
    pub fn expect(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}", self.text);
        self
    }

    pub fn field(&self, name: &str) -> String {
        self.json[name].as_str().unwrap_or_default().to_owned()
    }

    pub fn number(&self, name: &str) -> i64 {
        self.json[name].as_i64().unwrap_or_else(|| panic!("no {name}: {}", self.text))
    }

    pub fn items(&self) -> Vec<Value> {
        self.json["items"].as_array().unwrap_or_else(|| panic!("no list: {}", self.text)).clone()
    }

    /// Sums up the response, such as `201`, `409 sold_out` or `422 invalid stock`.
    pub fn gist(&self) -> String {
        match self.status {
            ..400 => self.status.to_string(),
            _ => format!("{} {} {}", self.status, self.field("code"), self.field("field"))
                .trim()
                .into(),
        }
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    pub fn cookie(&self) -> String {
        self.header("set-cookie").split(';').next().unwrap().to_owned()
    }
}
