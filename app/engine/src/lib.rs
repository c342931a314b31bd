//! The Redis and MySQL core of Dibs. It knows nothing of HTTP or Leptos.
//!
//! Each feature is a folder, whose `mod.rs` says what it owns and what others may call. A feature
//! may use only those in the groups above its own, which `tests/modules` checks.

mod columns;
pub mod list_reader;
pub mod localizer;
pub mod payloads;
pub mod puzzle;
mod quotas;
pub mod versions;
mod workbook;

pub mod notify;

pub mod identity;

pub mod certificates;
pub mod shops;

mod draw_state;
pub mod short_links;
pub mod stock;

pub mod coupons;
pub mod goods;

pub mod checkout;
pub mod claims;
pub mod distributions;

pub mod draws;
pub mod reminders;
pub mod series;

pub mod joining;
pub mod ops;
pub mod privacy;
pub mod reports;

pub mod exports;
pub mod sign_in_links;

mod engine;

pub use dibs_infra::{
    Error, Page, Paged, Result, TestAnswer,
    alerts::{Alerts, Digest, ErrorGroup},
    changes::last_change,
    clock::Clock,
    db::{WriteFailure, durability::UnsafeSetting},
    disks::{Disks, Pressure},
    files::Download,
    http_client::use_ring_for_tls,
    jobs::{Backlog, DEAD_KEPT_DAYS, DeadJob},
    mailer::MailOptions,
    migrate::{check as check_schema, run as migrate},
    redis::RedisConfig,
    secret::Secret,
    shares::{Place, Shares},
    sms::{SmsLimits, SmsOptions},
    unless_damaged,
    wait_budget::with_wait_budget,
};

pub use self::engine::{Engine, Messages, Options};
