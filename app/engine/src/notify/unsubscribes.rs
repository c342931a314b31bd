//! The addresses and phone numbers that want no coupons from a shop, and the tokens in unsubscribe
//! links. The column `email` holds either, since only an address has an `@`.

use dibs_domain::{
    id::ShopId,
    refusal::{Code, Reason},
};
use dibs_infra::{Error, Result, db::Conn, seal::Seal, secret::Secret, sql::Sql};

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

/// Makes the token of the unsubscribe link in a text, where every character costs. It is the shop's
/// id, the number and their signature, and lasts as a mail's token does.
pub(crate) async fn short_token(cx: &NotifyContext, shop: ShopId, number: &str) -> Result<String> {
    let digits: u64 = number.trim_start_matches('+').parse().map_err(Error::failed)?;
    let signed = signature(cx, shop.0, digits).await?;
    Ok(format!("{:x}-{digits:x}-{signed:x}", shop.0))
}

/// Returns the shop and the address or number that a token of either kind was made for.
pub(crate) async fn open_token(cx: &NotifyContext, token: &str) -> Result<(ShopId, String)> {
    let parts = Vec::from_iter(token.splitn(3, '-').map(|part| u64::from_str_radix(part, 16).ok()));
    if let [Some(shop), Some(digits), Some(given)] = parts[..]
        && given == signature(cx, shop, digits).await?
    {
        return Ok((ShopId(shop), format!("+{digits}")));
    }
    Ok(seal(cx).await?.open_json(token).ok_or(Code::NotFound.because(Reason::BadLink))?)
}

async fn signature(cx: &NotifyContext, shop: u64, digits: u64) -> Result<u64> {
    let secret = Secret::lasting(&mut *cx.infra.db.conn().await?).await?;
    Ok(u64::from_be_bytes(secret.key(&format!("unsubscribe {shop} +{digits}"))))
}
