//! Series, which are recurring drops. Each occurrence is a copy of one template, with its own stock
//! and claim window.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoEnumIterator, IntoStaticStr};
use utoipa::ToSchema;

use crate::{
    id::{SeriesId, ShopId, TemplateId},
    local_time,
    refusal::{At, Reason, Refusal},
    rules::Weekday,
    schedule::Schedule,
    shop::Shop,
    spec::{Audience, MAX_STOCK, Spec},
    text,
};

/// The most series that one shop may have, not counting those that have ended.
pub const MAX_SERIES: u32 = 100;
const MAX_OPEN_MINUTES: u32 = 31 * 24 * 60;
const TIMES_SHOWN: usize = 5;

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
    /// Every occurrence up to this time has been published or skipped. When this time comes, the
    /// next occurrence is due to be published.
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

    pub fn next_times(&self, shop: &Shop, now: Timestamp) -> Vec<Timestamp> {
        self.schedule.times(now, &shop.time_zone).take(TIMES_SHOWN).collect()
    }

    pub fn closing(&self, opening: Timestamp) -> Timestamp {
        opening + SignedDuration::from_mins(self.open_minutes.into())
    }

    /// Makes the spec of the drop that opens at `opening`. Returns `None` if the template's coupons
    /// would have expired by its closing.
    pub fn drop_at(&self, model: &Spec, opening: Timestamp) -> Option<Spec> {
        let closing = self.closing(opening);
        model.validity.until.is_none_or(|until| until > closing).then(|| Spec {
            audience: Audience::Drop,
            public_code: None,
            opens_at: Some(opening),
            closes_at: Some(closing),
            ..model.clone()
        })
    }
}

/// The form for a series, as a merchant types it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct SeriesForm {
    pub template_id: String,
    pub cron: String,
    pub time: String,
    pub stock: String,
    pub open_minutes: String,
    /// The ticked weekday checkboxes, such as `day_mon`.
    #[serde(flatten)]
    ticked: BTreeMap<String, String>,
}

pub fn day_box(day: Weekday) -> String {
    format!("day_{}", <&str>::from(day))
}

impl SeriesForm {
    /// Returns the form for a new series: Monday to Friday at 10:00, open for an hour.
    pub fn blank(template: Option<TemplateId>) -> Self {
        let input = SeriesInput {
            template_id: TemplateId(0),
            cron: None,
            weekdays: Some(Weekday::iter().take(5).collect()),
            time: Some("10:00".into()),
            stock: 100,
            open_minutes: 60,
        };
        Self {
            template_id: template.map(|id| id.to_string()).unwrap_or_default(),
            ..Self::of(input)
        }
    }

    pub fn of(input: SeriesInput) -> Self {
        let days = input.weekdays.into_iter().flatten();
        Self {
            template_id: input.template_id.to_string(),
            cron: input.cron.unwrap_or_default(),
            time: input.time.unwrap_or_default(),
            stock: input.stock.to_string(),
            open_minutes: input.open_minutes.to_string(),
            ticked: days.map(|day| (day_box(day), "on".into())).collect(),
        }
    }

    pub fn has(&self, day: Weekday) -> bool {
        self.ticked.contains_key(&day_box(day))
    }

    pub fn input(&self) -> Result<SeriesInput, Refusal> {
        Ok(SeriesInput {
            template_id: self
                .template_id
                .parse()
                .map_err(|_| Reason::Required)
                .at("template_id")?,
            cron: Some(self.cron.clone()),
            weekdays: Some(Weekday::iter().filter(|day| self.has(*day)).collect()),
            time: Some(self.time.clone()),
            stock: text::whole_number(&self.stock).at("stock")?,
            open_minutes: text::whole_number(&self.open_minutes).at("open_minutes")?,
        })
    }
}
