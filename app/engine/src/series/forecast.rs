//! Lists the times that a series will really publish, by the same rules that publish them.

use dibs_domain::{
    id::SeriesId,
    series::{Obstacle, Plan, Series, SeriesInput, State, TIMES_SHOWN},
    shop::Shop,
    template::Template,
};
use dibs_infra::{Result, boxed, db::Conn};
use jiff::Timestamp;

use super::{
    context::SeriesContext,
    store::{self, occurrences},
    views::SeriesView,
};
use crate::{coupons::templates, shops::ManagerAuth};

/// Validates a plan and its template, and returns the times that saving it would publish. `id` is
/// the series that it is for, unless that is a new one. It saves nothing.
#[boxed]
pub async fn preview(
    cx: &SeriesContext,
    auth: &ManagerAuth,
    id: Option<SeriesId>,
    input: &SeriesInput,
) -> Result<Vec<Timestamp>> {
    let (shop, now) = (auth.shop(), cx.infra.now());
    let plan = input.check(shop, now)?;
    let model = templates::get(&cx.coupons, auth, plan.template).await?.template;
    let (mut conn, mut used) = (cx.infra.db.conn().await?, Vec::new());
    if let Some(id) = id {
        let series = store::in_shop(&mut conn, shop.id, id).await?;
        let Ahead { times, openings } = Ahead::read(&mut conn, &series, now).await?;
        // Saving plans the unopened drop afresh, so its time does not count as used.
        used = times;
        used.retain(|time| *time != series.planned_to || openings.is_empty());
    }
    let times = publishable(&plan, &model, shop, now, &used);
    Ok(times.map_err(|obstacle| obstacle.reason().at("template_id"))?)
}

/// Adds to a series its template's name, its next times, and what keeps it from running.
pub async fn view(conn: &mut Conn, shop: &Shop, series: Series) -> Result<SeriesView> {
    let (model, now) = templates::current(conn, series.plan.template).await?;
    let (mut next_times, mut obstacle) = (Vec::new(), None);
    if series.state != State::Ended {
        let Ahead { times, openings } = Ahead::read(conn, &series, now).await?;
        let later = publishable(&series.plan, &model, shop, now.max(series.planned_to), &times);
        match (series.state, Obstacle::of(&model)) {
            (State::Running, None) => next_times = [openings, later.unwrap_or_default()].concat(),
            _ => obstacle = later.err(),
        }
    }
    next_times.sort();
    next_times.truncate(TIMES_SHOWN);
    Ok(SeriesView { series, name: model.spec.name, next_times, obstacle })
}

/// Returns the first few free times after `after` that can have a drop, or why none can.
fn publishable(
    plan: &Plan,
    model: &Template,
    shop: &Shop,
    after: Timestamp,
    used: &[Timestamp],
) -> Result<Vec<Timestamp>, Obstacle> {
    let mut times = Vec::new();
    for time in plan.free_times(shop, after, used).take(TIMES_SHOWN) {
        match plan.drop_at(model, time) {
            Ok(_) => times.push(time),
            Err(obstacle) if times.is_empty() => return Err(obstacle),
            Err(_) => break,
        }
    }
    Ok(times)
}

/// What a series has already done with times that are still to come.
struct Ahead {
    /// The times that have had a drop.
    times: Vec<Timestamp>,
    /// The openings of those drops that have neither opened nor ended.
    openings: Vec<Timestamp>,
}

impl Ahead {
    async fn read(conn: &mut Conn, series: &Series, now: Timestamp) -> Result<Self> {
        let all = occurrences::after(conn, series.id, now).await?;
        let drops = templates::many(conn, all.iter().filter_map(|it| it.drop).collect()).await?;
        let unopened = drops.iter().filter(|drop| drop.is_unopened(now));
        Ok(Self {
            times: all.iter().map(|it| it.opens_at).collect(),
            openings: unopened.filter_map(Template::opens_at).collect(),
        })
    }
}
