//! Settings for text messages.

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, Result};
use clap::{Args, value_parser};
use dibs_domain::shop;
use dibs_engine::{SmsLimits, SmsOptions, notify::texts::CALLBACK_PATH};

/// How long the provider may take over one text.
const TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Args, Clone)]
#[command(next_help_heading = "Texts")]
pub struct SmsConfig {
    /// twilio://…, aliyun://…, an https://… gateway, or file: for .txt files in sms/ in the data folder [default: the provider on the operator's page, or else no texts]
    #[arg(long, env = "DIBS_SMS_URL", global = true, hide_env_values = true)]
    sms_url: Option<String>,

    /// The countries that texts may go to, such as US,CN [default: those of the shops]
    #[arg(long, env = "DIBS_SMS_COUNTRIES", global = true, value_parser = countries)]
    sms_countries: Option<Countries>,

    /// The most texts a second that this node sends
    #[arg(long, env = "DIBS_SMS_RATE", global = true, default_value = "10")]
    sms_rate: f64,

    /// The most texts a day, from all nodes together
    #[arg(long, env = "DIBS_SMS_DAILY_CAP", global = true, default_value = "20000")]
    #[arg(value_parser = value_parser!(u32).range(5..))]
    sms_daily_cap: u32,

    /// The most texts a day in one shop's name
    #[arg(long, env = "DIBS_SMS_SHOP_DAILY_CAP", global = true, default_value = "5000")]
    #[arg(value_parser = value_parser!(u32).range(5..))]
    sms_shop_daily_cap: u32,
}

#[derive(Clone)]
struct Countries(Vec<String>);

impl SmsConfig {
    pub fn options(&self, folder: PathBuf, public_url: Option<&str>) -> SmsOptions {
        // An address without TLS is taken for one that the provider cannot reach.
        let public_url = public_url.filter(|url| url.starts_with("https:"));
        let countries = self.sms_countries.clone().map(|Countries(codes)| codes);
        SmsOptions {
            url: self.sms_url.clone(),
            folder,
            callback_url: public_url.map(|url| format!("{url}{CALLBACK_PATH}")),
            per_second: self.sms_rate,
            timeout: TIMEOUT,
            limits: SmsLimits {
                countries: countries.filter(|codes| !codes.is_empty()),
                daily_cap: self.sms_daily_cap,
                shop_daily_cap: self.sms_shop_daily_cap,
            },
        }
    }
}

fn countries(text: &str) -> Result<Countries> {
    let country = |typed: &str| {
        let code = shop::country(typed).ok();
        code.with_context(|| format!("{typed} is not a country's code, such as US or GB"))
    };
    let codes = text.split([',', ' ']).filter(|typed| !typed.is_empty()).map(country);
    codes.collect::<Result<_>>().map(Countries)
}
