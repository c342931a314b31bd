//! The mail that tells a shop's owners that a series has paused itself.

use dibs_domain::{
    series::{Obstacle, Series, State},
    shop::Shop,
};
use dibs_infra::Result;

use super::{context::SeriesContext, jobs::MailSeriesStopped, store};
use crate::{
    coupons::templates,
    identity,
    notify::{mail::MailText, messages::Draft},
    shops,
};

/// Drafts the mail to one owner, unless the series has been resumed or ended meanwhile.
pub async fn stopped(
    cx: &SeriesContext,
    texts: &dyn SeriesMail,
    job: MailSeriesStopped,
) -> Result<Draft> {
    let mut conn = cx.infra.db.conn().await?;
    let series = store::get(&mut conn, job.series).await?;
    let name = templates::current(&mut conn, series.plan.template).await?.0.spec.name;
    drop(conn);
    if series.state != State::Paused {
        return Ok(Draft::Needless);
    }
    let shop = shops::active(&cx.shops, series.shop).await?;
    let text = texts.series_stopped(&shop, &series, &name, job.obstacle);
    let id = format!("series-{}-{}", job.activity, job.owner);
    identity::mail_from_shop(&cx.identity, id, (&shop, job.owner), text).await
}

/// Writes the mail that says why a series has paused itself, in the shop's language.
pub trait SeriesMail: Send + Sync {
    fn series_stopped(&self, shop: &Shop, series: &Series, name: &str, why: Obstacle) -> MailText;
}
