//! Series, which are recurring drops. Each occurrence is a copy of one template, with its own stock
//! and claim window.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};
use utoipa::ToSchema;

use crate::{
    id::{SeriesId, ShopId, TemplateId},
    local_time,
    refusal::{At, Reason, Refusal},
    rules::Weekday,
    schedule::Schedule,
    shop::Shop,
    spec::{Audience, MAX_STOCK, Spec},
    template::{self, Template},
    text,
};

/// The most series that one shop may have, not counting those that have ended.
pub const MAX_SERIES: u32 = 100;
const MAX_OPEN_MINUTES: u32 = 31 * 24 * 60;
/// The most coming times that a series lists.
pub const TIMES_SHOWN: usize = 5;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SeriesInput {
    /// Each drop is a copy of this template, as it is when the drop is published.
    pub template_id: TemplateId,
    /// Five fields, in the shop's zone. With it, `weekdays` and `time` are not read.
    pub cron: Option<String>,
    pub weekdays: Option<Vec<Weekday>>,
    /// Such as `10:00`.
    pub time: Option<String>,
    /// For each drop.
    pub stock: i64,
    pub open_minutes: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, EnumString, IntoStaticStr, ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = SeriesState)]
pub enum State {
    Running,
    Paused,
    Ended,
}

/// Why a series cannot publish another drop from its template.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = SeriesObstacle)]
pub enum Obstacle {
    /// It is no longer for anyone to grab.
    TemplatePrivate,
    TemplateEnded,
    /// Its coupons would have expired by the drop's closing.
    TemplateExpires,
    /// It hands out the shop's own codes, which a copy would not have.
    TemplateHasOwnCodes,
}

impl Obstacle {
    /// Returns what keeps a template from being copied at any time.
    pub fn of(model: &Template) -> Option<Self> {
        match model.state {
            template::State::Ended => Some(Self::TemplateEnded),
            _ if model.spec.audience != Audience::Drop => Some(Self::TemplatePrivate),
            _ if model.spec.own_codes.is_some() => Some(Self::TemplateHasOwnCodes),
            _ => None,
        }
    }

    pub fn reason(self) -> Reason {
        match self {
            Self::TemplatePrivate => Reason::TemplatePrivate,
            Self::TemplateEnded => Reason::TemplateEnded,
            Self::TemplateExpires => Reason::TemplateExpires,
            Self::TemplateHasOwnCodes => Reason::TemplateHasOwnCodes,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub template: TemplateId,
    pub schedule: Schedule,
    pub stock: u32,
    pub open_minutes: u32,
}

#[derive(Clone, Debug)]
pub struct Series {
    pub id: SeriesId,
    pub shop: ShopId,
    pub state: State,
    pub plan: Plan,
    /// Every occurrence up to this time has been published or skipped. When this time comes, or
    /// its drop is opened early or ended, the next occurrence is due to be published.
    pub planned_to: Timestamp,
}

impl SeriesInput {
    pub fn check(&self, shop: &Shop, now: Timestamp) -> Result<Plan, Refusal> {
        let schedule = match self.cron.as_deref().and_then(text::filled) {
            Some(cron) => Schedule::parse(cron).at("cron")?,
            None => {
                let time = local_time::time_of_day(self.time.as_deref().unwrap_or_default());
                let days = self.weekdays.as_deref().unwrap_or_default();
                Schedule::weekly(days, time.at("time")?)
                    .map_err(|_| Reason::NoDays)
                    .at("weekdays")?
            }
        };
        schedule.times(now, &shop.time_zone).next().ok_or(Reason::NeverComes).at("cron")?;
        Ok(Plan {
            template: self.template_id,
            schedule,
            stock: text::within(self.stock, 1..=MAX_STOCK).at("stock")?,
            open_minutes: text::within(self.open_minutes, 1..=MAX_OPEN_MINUTES)
                .at("open_minutes")?,
        })
    }
}

impl Plan {
    pub fn input(&self) -> SeriesInput {
        let (weekdays, time) = self.schedule.as_weekly().unzip();
        SeriesInput {
            template_id: self.template,
            cron: time.is_none().then(|| self.schedule.as_str().to_owned()),
            weekdays,
            time: time.map(|time| time.strftime("%H:%M").to_string()),
            stock: self.stock.into(),
            open_minutes: self.open_minutes.into(),
        }
    }

    /// Lists the scheduled times after `after`, without the `used` ones, which have had a drop.
    pub fn free_times(
        &self,
        shop: &Shop,
        after: Timestamp,
        used: &[Timestamp],
    ) -> impl Iterator<Item = Timestamp> {
        self.schedule.times(after, &shop.time_zone).filter(|time| !used.contains(time))
    }

    pub fn closing(&self, opening: Timestamp) -> Timestamp {
        opening + SignedDuration::from_mins(self.open_minutes.into())
    }

    /// Makes the spec of the drop that opens at `opening`, or says why there can be none.
    pub fn drop_at(&self, model: &Template, opening: Timestamp) -> Result<Spec, Obstacle> {
        let closing = self.closing(opening);
        let expires = model.spec.validity.until.is_some_and(|until| until <= closing);
        match Obstacle::of(model).or(expires.then_some(Obstacle::TemplateExpires)) {
            Some(obstacle) => Err(obstacle),
            None => {
                Ok(Spec { opens_at: Some(opening), closes_at: Some(closing), ..model.spec.clone() })
            }
        }
    }
}
