//! What became of the mail and texts about one of a shop's lists, templates or sales.

use dibs_domain::{id::MailingId, refusal::Code};
use dibs_infra::{
    Page, Paged, Result, boxed,
    db::{Columns, Conn},
    sql::Sql,
};

use super::{context::ReportsContext, offers::OfferRecord};
use crate::{
    notify::{
        messages::{Channels, Counts, Unsent, store},
        pauses,
        test_shops::{self, TestMessage},
    },
    shops::ManagerAuth,
};

pub struct Mailing {
    pub id: MailingId,
    /// What the id also names.
    pub about: OfferRecord,
    /// The name of the list's file, of the template or of the sale.
    pub name: String,
    /// This is `None` until a message has been queued.
    pub counts: Option<Counts>,
    /// The channels by which it has had messages.
    pub channels: Channels,
    /// Those of them that are paused, if any of its messages are waiting.
    pub paused: Channels,
}

#[boxed]
pub async fn get(cx: &ReportsContext, auth: &ManagerAuth, id: MailingId) -> Result<Mailing> {
    let conn = &mut *cx.infra.db.conn().await?;
    let ((about, name), counts) = (subject(conn, auth, id).await?, store::counts(conn, id).await?);
    let (channels, mut paused) = (store::channels(conn, id).await?, Channels::default());
    if !auth.shop().is_test && counts.is_some_and(|counts| counts.waiting > 0) {
        let all = pauses::channels(conn, cx.infra.now()).await?;
        paused = Channels { mail: channels.mail && all.mail, texts: channels.texts && all.texts };
    }
    Ok(Mailing { id, about, name, counts, channels, paused })
}

/// Lists the messages of the last 30 days that were refused or skipped, newest first.
#[boxed]
pub async fn unsent(
    cx: &ReportsContext,
    auth: &ManagerAuth,
    id: MailingId,
    page: Page,
) -> Result<Paged<Unsent>> {
    let conn = &mut *cx.infra.db.conn().await?;
    subject(conn, auth, id).await?;
    store::unsent(conn, id, page).await
}

/// Lists the messages that a test shop has shown in place of sending them, newest first. A real
/// shop has none.
#[boxed]
pub async fn shown(
    cx: &ReportsContext,
    auth: &ManagerAuth,
    page: Page,
) -> Result<Paged<TestMessage>> {
    test_shops::store::list(&mut *cx.infra.db.conn().await?, auth.shop().id, page).await
}

/// Returns what a mailing is about, which must be this shop's, and its name.
async fn subject(
    conn: &mut Conn,
    auth: &ManagerAuth,
    id: MailingId,
) -> Result<(OfferRecord, String)> {
    let of_shop = |select| {
        Sql::new(select)
            .then(" WHERE id = ")
            .value(id.0)
            .then(" AND shop_id = ")
            .value(auth.shop().id.0)
    };
    let select = of_shop("SELECT 'distribution' AS record, file_name AS name FROM distributions")
        .followed_by(of_shop("SELECT 'template' AS record, name FROM templates"))
        .followed_by(of_shop("SELECT 'flash_sale' AS record, name FROM flash_sales"));
    let row = select.fetch(conn).await?.pop().ok_or(Code::NotFound)?;
    Ok((row.word("record")?, row.text("name")?.to_owned()))
}
