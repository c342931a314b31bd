//! Takes the provider's word that somebody has replied STOP or START.

use dibs_domain::refusal::Code;
use dibs_infra::{
    Result, boxed,
    sms::{Callback, Reply},
};

use super::store;
use crate::notify::context::NotifyContext;

/// The longest number in E.164 form, with its plus sign.
const MAX_NUMBER_BYTES: usize = 16;

/// Checks a callback's signature, and stops or resumes the texts to its number if it asks for that.
/// A repeat changes nothing.
#[boxed]
pub async fn receive(cx: &NotifyContext, callback: &Callback<'_>) -> Result<()> {
    let Some((number, reply)) = cx.sms.read_callback(callback)? else { return Ok(()) };
    let digits = number.strip_prefix('+').and_then(|digits| digits.parse::<u64>().ok());
    if digits.is_none() || number.len() > MAX_NUMBER_BYTES {
        return Err(Code::Invalid.into());
    }
    let mut conn = cx.infra.db.conn().await?;
    match reply {
        Reply::Stop => store::add_stop(&mut conn, &number).await,
        Reply::Start => store::remove_stop(&mut conn, &number).await,
    }
}
