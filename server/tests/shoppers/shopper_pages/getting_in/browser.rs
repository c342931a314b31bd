//! A browser without JavaScript, which keeps cookies and follows redirects.

use std::collections::BTreeMap;

use crate::{
    shopper_pages::tag,
    support::{Answer, Client, Inbox},
};

/// A clone is a second tab that no longer shares what either is sent.
#[derive(Clone)]
pub struct Browser {
    client: Client,
    /// Each cookie's `name=value`, by its name and its path.
    cookies: BTreeMap<(String, String), String>,
    /// The address and the HTML of the page that it shows.
    pub address: String,
    pub page: String,
}

impl Browser {
    /// Starts with the client's session, if it has one.
    pub fn of(client: Client) -> Self {
        let session = (("dibs_session".to_owned(), "/".to_owned()), client.cookie.clone());
        Self { client, cookies: [session].into(), address: String::new(), page: String::new() }
    }

    /// Returns a client with the cookies that go to `address`.
    pub fn at(&self, address: &str) -> Client {
        let sent = self.cookies.iter().filter(|((_, path), _)| address.starts_with(path));
        self.client.with_cookie(&Vec::from_iter(sent.map(|(_, pair)| pair.as_str())).join("; "))
    }

    pub fn keep_cookies(&mut self, answer: &Answer) {
        for line in answer.headers.get_all("set-cookie") {
            let line = line.to_str().unwrap();
            let (name, pair) = (line.split('=').next().unwrap(), line.split(';').next().unwrap());
            let path = line.split("; ").find_map(|part| part.strip_prefix("Path=")).unwrap();
            self.cookies.insert((name.into(), path.into()), pair.into());
        }
    }

    pub async fn open(&mut self, address: &str) -> Answer {
        self.follow(address, None).await.expect(200)
    }

    pub async fn post(&mut self, address: &str, fields: &[(&str, &str)]) -> Answer {
        self.follow(address, Some(fields)).await
    }

    async fn follow(&mut self, address: &str, mut form: Option<&[(&str, &str)]>) -> Answer {
        self.address = address.into();
        for _ in 0..4 {
            let client = self.at(&self.address);
            let answer = match form {
                Some(fields) => client.submit(&self.address, fields).await,
                None => client.page(&self.address).await,
            };
            self.keep_cookies(&answer);
            if !matches!(answer.status, 303 | 307) {
                self.page = answer.text.clone();
                return answer;
            }
            form = form.filter(|_| answer.status == 307);
            self.address = answer.header("location").into();
        }
        panic!("{address} redirects without end");
    }

    /// Returns the value of a field on the page, if it has that field.
    pub fn value(&self, name: &str) -> Option<String> {
        let input = tag(&self.page, "<input", &format!("name=\"{name}\""))?;
        Some(attribute(input, "value"))
    }

    /// Posts the page's code form as it stands, at this step, with one field typed into.
    pub async fn step(&mut self, step: &str, typed: (&str, &str)) -> Answer {
        let action = attribute(tag(&self.page, "<form", "novalidate").unwrap(), "action");
        let shown = ["to", "code_id"].map(|name| (name, self.value(name).unwrap_or_default()));
        let kept = shown.iter().filter(|(name, _)| *name != typed.0);
        let mut fields = vec![("step", step), typed];
        fields.extend(kept.map(|(name, value)| (*name, value.as_str())));
        self.post(&action, &fields).await
    }

    /// Asks for a code on the page that is shown, and returns it once it has come.
    pub async fn ask(&mut self, inbox: &Inbox, to: &str) -> String {
        self.step("send", ("to", to)).await.expect(200);
        digits(&inbox.take(to).await.subject)
    }

    /// Goes through both steps on the page that is shown.
    pub async fn prove(&mut self, inbox: &Inbox, to: &str) {
        let code = self.ask(inbox, to).await;
        self.step("check", ("code", &code)).await.expect(200);
    }

    #[track_caller]
    pub fn assert_says(&self, words: &str) {
        assert!(self.page.contains(words), "{} does not say {words}: {}", self.address, self.page);
    }

    /// True if the page shows a prize's QR code.
    pub fn has_won(&self) -> bool {
        tag(&self.page, "<img", "qr.svg").is_some()
    }
}

fn attribute(tag: &str, name: &str) -> String {
    let value = tag.split_once(&format!(" {name}=\"")).and_then(|(_, rest)| rest.split('"').next());
    value.unwrap_or_default().replace("&amp;", "&")
}

/// Returns the code in a mail's subject or in a text.
pub fn digits(message: &str) -> String {
    message.split(|c: char| !c.is_ascii_digit()).find(|run| run.len() == 6).unwrap().into()
}
