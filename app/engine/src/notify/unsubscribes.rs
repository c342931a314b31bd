//! The addresses that want no coupon mail from a shop, and the tokens in unsubscribe links.

use dibs_domain::{
    id::ShopId,
    refusal::{Code, Reason},
};
use dibs_infra::{Result, db::Conn, seal::Seal, secret::Secret, sql::Sql};

use super::context::NotifyContext;

/// Returns the cipher for unsubscribe links. Its key comes from the secret that is never rotated.
async fn seal(cx: &NotifyContext) -> Result<Seal> {
    Ok(Seal::new(&Secret::lasting(&mut *cx.infra.db.conn().await?).await?, "unsubscribe"))
}

pub(crate) async fn add(conn: &mut Conn, shop: ShopId, email: &str) -> Result<()> {
    let insert = Sql::new("INSERT IGNORE INTO unsubscribes (shop_id, email) VALUES ");
    insert.value((shop.0, email)).execute(conn).await?;
    Ok(())
}

pub(crate) async fn contains(conn: &mut Conn, shop: ShopId, email: &str) -> Result<bool> {
    let select = sqlx::query("SELECT 1 FROM unsubscribes WHERE shop_id = ? AND email = ?");
    Ok(select.bind(shop.0).bind(email.as_bytes()).fetch_optional(conn).await?.is_some())
}

/// Makes the token of an unsubscribe link. It never expires, and outlasts a change of secret.
pub(crate) async fn token(cx: &NotifyContext, shop: ShopId, email: &str) -> Result<String> {
    Ok(seal(cx).await?.seal_json(&(shop, email)))
}

/// Returns the shop and the address that a token was made for.
pub(crate) async fn open_token(cx: &NotifyContext, token: &str) -> Result<(ShopId, String)> {
    Ok(seal(cx).await?.open_json(token).ok_or(Code::NotFound.because(Reason::BadLink))?)
}
