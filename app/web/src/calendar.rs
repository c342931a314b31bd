//! Serves the opening of a drop or a sale as an iCalendar file.

use axum::{
    http::header::{CONTENT_DISPOSITION, CONTENT_TYPE},
    response::{IntoResponse, Response},
};
use dibs_domain::id::Campaign;
use dibs_engine::{Result, reminders};
use ics::{
    Alarm, Event, ICalendar, escape_text,
    properties::{Description, DtEnd, DtStart, Summary, Trigger, URL},
};
use jiff::{SignedDuration, Timestamp};

use crate::{RequestContext, campaign_path};

/// An event lasts at most this long. The opening is what matters, and a long claim window should
/// not fill somebody's week.
const LONGEST_EVENT: SignedDuration = SignedDuration::from_hours(1);

impl RequestContext {
    pub async fn calendar(&self, of: Campaign) -> Result<Response> {
        let it = reminders::find_opening(&self.engine().reminders, of).await?;
        let link = format!("{}{}", self.site.settings.public_url, campaign_path(of));
        let title = escape_text(format!("{} · {}", it.name, self.language.shop_name(&it.shop)));
        let end = it.closes_at.unwrap_or(Timestamp::MAX).min(it.opens_at + LONGEST_EVENT);
        let mut event = Event::new(format!("dibs-{}", of.id()), utc(self.engine().now()));
        event.push(DtStart::new(utc(it.opens_at)));
        event.push(DtEnd::new(utc(end)));
        event.push(Summary::new(title.clone()));
        event.push(Description::new(escape_text(link.clone())));
        event.push(URL::new(link));
        event.add_alarm(Alarm::display(Trigger::new("-PT5M"), Description::new(title)));
        let mut calendar = ICalendar::new("2.0", "-//Dibs//Dibs//EN");
        calendar.add_event(event);
        let headers = [
            (CONTENT_TYPE, "text/calendar; charset=utf-8"),
            (CONTENT_DISPOSITION, "attachment; filename=\"dibs.ics\""),
        ];
        Ok((headers, calendar.to_string()).into_response())
    }
}

fn utc(time: Timestamp) -> String {
    time.strftime("%Y%m%dT%H%M%SZ").to_string()
}
