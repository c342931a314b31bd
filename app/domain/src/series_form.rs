//! The form for a series, with its weekdays as checkboxes.

use std::collections::BTreeMap;

use serde::Deserialize;
use strum::IntoEnumIterator;

use crate::{
    id::TemplateId,
    refusal::{At, Reason, Refusal},
    rules::Weekday,
    series::SeriesInput,
    text,
};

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
