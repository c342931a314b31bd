//! What a node is started with.

use std::{path::PathBuf, sync::Arc};

use dibs_domain::account::Email;
use dibs_infra::{
    acme::AcmeOptions, alerts::Alerts, clock::Clock, disks::Disks, mailer::MailOptions,
    redis::RedisConfig, secret::Secret, sms::SmsOptions,
};

use crate::{
    checkout::BudgetMail,
    coupons::CouponMail,
    draws::DrawMail,
    goods::payments::PaymentMail,
    goods::shipping::ShippingMail,
    identity::{AccountMail, login_codes::CodeMail},
    localizer::Localizer,
    ops::{AlertMail, nightly::NightlyOptions},
    reminders::ReminderMail,
    series::SeriesMail,
};

#[derive(Clone)]
pub struct Options {
    pub database: sqlx::mysql::MySqlConnectOptions,
    /// A read replica, for lists that may be a moment old.
    pub replica: Option<sqlx::mysql::MySqlConnectOptions>,
    pub redis: RedisConfig,
    pub redis_prefix: String,
    pub secret: Secret,
    /// True if any account may open a shop, and not only the operator.
    pub open_shops: bool,
    /// The domain to get a certificate for, and from whom. Without it, this node serves no HTTPS.
    pub acme: Option<AcmeOptions>,
    pub clock: Clock,
    pub disks: Disks,
    pub nightly: NightlyOptions,
    pub mail: MailOptions,
    pub sms: SmsOptions,
    /// The address that replaces Stripe's own, for tests and the demo.
    pub stripe_url: Option<String>,
    /// The log in which the process gathers its errors.
    pub alerts: Alerts,
    /// The address that is mailed those errors. Without it, the operators are.
    pub alert_email: Option<Email>,
    /// The private address ranges that webhooks are allowed to reach.
    pub webhook_networks: Vec<ipnet::IpNet>,
    /// The `dibs` binary, which is run again to read a list.
    pub program: PathBuf,
    pub messages: Arc<dyn Messages>,
}

/// Every text that the engine sends out. Each feature names its own, and the web layer writes them.
pub trait Messages:
    Localizer
    + AccountMail
    + BudgetMail
    + CodeMail
    + CouponMail
    + DrawMail
    + PaymentMail
    + SeriesMail
    + ShippingMail
    + ReminderMail
    + AlertMail
{
}
