//! Warns a merchant whose shoppers could not get their sign-in codes, or not in time.

use std::time::Duration;

use dibs_domain::{crowd::Crowd, who::Who};
use dibs_engine::{
    identity::login_codes,
    notify::{mail, texts},
};

use crate::{Language, RequestContext};

const CODE_LIFETIME: Duration = login_codes::LIFETIME.unsigned_abs();

impl RequestContext {
    /// Returns what would keep a crowd from proving who they are, if anything would.
    pub fn crowd_warning(&self, Crowd { guards, people, opens_at }: Crowd) -> Option<String> {
        let (language, notify) = (self.language, &self.engine().notify);
        let has_mail = mail::is_set_up(notify);
        let wait = match guards.who {
            _ if guards.needs_email() && !has_mail => return Some(language.say("who-no-mail")),
            Who::Phone if !texts::is_set_up(notify) => return Some(language.say("who-no-texts")),
            Who::Members if !has_mail && !texts::is_set_up(notify) => {
                return Some(language.say("who-no-codes"));
            }
            Who::Phone => texts::time_to_send(notify, people),
            who if has_mail && (guards.needs_email() || who == Who::Members) => {
                mail::time_to_send(notify, people)
            }
            _ => return None,
        };
        let now = self.engine().now();
        let left = opens_at.filter(|time| *time > now).map(|time| time.duration_since(now));
        let key = match left {
            _ if wait > CODE_LIFETIME => "who-codes-expire",
            Some(left) if wait > left.unsigned_abs() => "who-codes-late",
            _ => return None,
        };
        let values = [
            ("people", language.count(people).into()),
            ("wait", rounded_up(language, wait).into()),
            ("lifetime", rounded_up(language, CODE_LIFETIME).into()),
        ];
        Some(language.fill(key, &values))
    }

    /// Says how many codes can be mailed in the time that one lasts.
    pub fn mail_capacity(&self) -> String {
        let (language, each) = (self.language, mail::time_to_send(&self.engine().notify, 1));
        let count = CODE_LIFETIME.div_duration_f64(each).round() as u64;
        let values = [
            ("count", language.count(count).into()),
            ("lifetime", rounded_up(language, CODE_LIFETIME).into()),
        ];
        language.fill("who-mail-capacity", &values)
    }
}

/// Formats a duration in whole seconds, minutes or hours, whichever suits its size.
fn rounded_up(language: Language, time: Duration) -> String {
    let seconds = time.as_secs_f64().ceil() as u64;
    let unit = match seconds {
        0..60 => 1,
        60..7_200 => 60,
        _ => 3_600,
    };
    language.span(u32::try_from(seconds.next_multiple_of(unit)).unwrap_or(u32::MAX))
}
