//! The channels by which messages go out, and the providers that can carry each.

use serde::{Deserialize, Serialize};
use strum::{EnumIter, IntoEnumIterator, IntoStaticStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Channel {
    Mail,
    Texts,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, EnumIter, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Provider {
    Smtp,
    Twilio,
    Aliyun,
    /// The operator's own gateway for texts.
    Gateway,
}

impl Channel {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn providers(self) -> impl Iterator<Item = Provider> {
        Provider::iter().filter(move |provider| provider.channel() == self)
    }
}

impl Provider {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn channel(self) -> Channel {
        if self == Self::Smtp { Channel::Mail } else { Channel::Texts }
    }
}
