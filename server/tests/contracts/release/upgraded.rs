//! Today's binary, serving an installation that a release made.

use std::fs;

use mail_parser::MessageParser;
use serde_json::Value;

use super::{
    RELEASES,
    loading::{Source, Stores},
};
use crate::support::{Checkout, Client, Receiver, Sent, Shop, binary::Serving, eventually};

pub struct Upgraded {
    /// It comes first, so that it stops before its folder is removed.
    pub node: Serving,
    pub release: &'static str,
    pub stores: Stores,
    /// The captured webhook posts here.
    pub receiver: Receiver,
    pub shop: Shop,
    /// It calls with the captured API key.
    pub checkout: Checkout,
}

/// Runs a test on each release's database and on its backup, with a node of these roles. The books
/// must balance afterwards.
pub async fn on_each_release(roles: &str, test: impl AsyncFn(&Upgraded)) {
    for release in RELEASES {
        for source in [Source::Database, Source::Backup] {
            println!("From {release}'s {source:?}");
            let upgraded = Box::pin(Upgraded::start(release, source, roles)).await;
            Box::pin(test(&upgraded)).await;
            upgraded.stores.run(&["audit"]).await;
        }
    }
}

impl Upgraded {
    async fn start(release: &'static str, source: Source, roles: &str) -> Self {
        Self::serve(release, Stores::load(release, source).await, roles).await
    }

    /// Migrates and serves an installation that has been loaded.
    pub async fn serve(release: &'static str, stores: Stores, roles: &str) -> Self {
        let receiver = Receiver::start().await;
        stores.sql(&format!("UPDATE webhooks SET url = '{}/ok'", receiver.url)).await;
        let mut serve = stores.command(&["serve", "--roles", roles]);
        let mut node = Serving::spawn(stores.folder.path(), &mut serve).await;
        // The greeting has the public URL. The port is in the name that the node reports.
        let ports =
            "SELECT SUBSTRING_INDEX(name, ':', -1) FROM nodes WHERE name NOT LIKE 'captured:%'";
        eventually("the node reported", async || !stores.column(ports).await.is_empty()).await;
        node.url = format!("http://127.0.0.1:{}", stores.column(ports).await[0]);

        let (visitor, path) = (node.visitor(), stores.fact("shop").to_owned());
        let checkout =
            Checkout { client: visitor.with_key(stores.fact("api_key")), shop: path.clone() };
        let shop = Shop { owner: visitor.with_cookie(stores.fact("olive_cookie")), path };
        Self { node, release, stores, receiver, shop, checkout }
    }

    pub fn fact(&self, name: &str) -> &str {
        self.stores.fact(name)
    }

    /// Returns a client with the cookie that the release gave to this person.
    pub fn person(&self, name: &str) -> Client {
        self.node.visitor().with_cookie(self.fact(&format!("{name}_cookie")))
    }

    /// Returns the path of one of the shop's things, such as `("templates", "drop")`.
    pub fn path(&self, kind: &str, name: &str) -> String {
        format!("{}/{kind}/{}", self.shop.path, self.fact(name))
    }

    /// Returns what the API says of that thing to the shop's owner.
    pub async fn get(&self, kind: &str, name: &str) -> Value {
        self.shop.owner.get(&self.path(kind, name)).await.expect(200).json
    }

    pub fn list(&self, name: &str) -> Sent {
        Sent { owner: self.shop.owner.clone(), path: self.path("distributions", name) }
    }

    /// Returns the recipient and the text of each mail that the node has written.
    pub fn mails(&self) -> Vec<(String, String)> {
        let files = fs::read_dir(self.stores.folder.path().join("mail")).into_iter().flatten();
        let files = files.map(|entry| entry.unwrap().path());
        let read = |path| {
            let raw = fs::read(path).unwrap();
            let mail = MessageParser::default().parse(&raw).unwrap();
            let to = mail.to().unwrap().first().unwrap().address().unwrap().to_owned();
            (to, mail.body_text(0).unwrap().into_owned())
        };
        files.filter(|path| path.extension().is_some_and(|it| it == "eml")).map(read).collect()
    }
}
