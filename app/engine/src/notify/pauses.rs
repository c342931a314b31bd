//! How a node that has paused its mail or its texts tells the others.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use dibs_infra::{Infra, Result, db::Conn, settings};
use jiff::{SignedDuration, Timestamp};

use super::messages::Channels;

// These name the settings, each of which holds a time and the words of whoever caused the pause.
pub const MAIL: &str = "mail_pause";
pub const TEXTS: &str = "text_pause";

/// A paused node renews the setting at each try, so one that is older than this is out of date.
const KNOWN_FOR: SignedDuration = SignedDuration::from_mins(3);
const MAX_REASON_CHARS: usize = 220;

/// Writes one channel's setting.
pub struct PauseMark {
    setting: &'static str,
    /// True if MySQL may say that the channel is paused. A node that has just started cannot know.
    may_be_set: AtomicBool,
}

impl PauseMark {
    pub fn new(setting: &'static str) -> Self {
        Self { setting, may_be_set: true.into() }
    }

    pub async fn mark(&self, infra: &Infra, why: &str) -> Result<()> {
        self.may_be_set.store(true, Relaxed);
        let why = String::from_iter(why.chars().take(MAX_REASON_CHARS));
        let pause = format!("{} {why}", infra.now().as_second());
        Ok(settings::replace(&mut *infra.db.conn().await?, self.setting, &pause).await?)
    }

    /// Removes the mark after a message has gone. A failure is ignored, since it must not have that
    /// message sent again.
    pub async fn clear(&self, infra: &Infra) {
        if self.may_be_set.swap(false, Relaxed) {
            _ = async { settings::remove(&mut *infra.db.conn().await?, self.setting).await }.await;
        }
    }
}

/// Returns the channels that some node has paused.
pub async fn channels(conn: &mut Conn, now: Timestamp) -> Result<Channels> {
    let mail = read(conn, MAIL, now).await?.is_some();
    Ok(Channels { mail, texts: read(conn, TEXTS, now).await?.is_some() })
}

/// Returns the reason for a channel's pause, if a node has paused it.
pub async fn read(conn: &mut Conn, setting: &str, now: Timestamp) -> Result<Option<String>> {
    let read = |pause: String| {
        let (second, why) = pause.split_once(' ')?;
        let time = Timestamp::from_second(second.parse().ok()?).ok()?;
        (now < time + KNOWN_FOR).then(|| why.to_owned())
    };
    Ok(settings::get(conn, setting).await?.and_then(read))
}
