//! Every kind of job, its queue and its handler.

use dibs_domain::{
    id::{
        AccountId, Campaign, ClaimableId, CouponId, DeliveryId, DistributionId, EntryId, WebhookId,
    },
    locale::Locale,
};
use serde::{Deserialize, Serialize};

use crate::{
    Engine, Localizer, Result,
    flows::{
        accounts::email,
        audit,
        distributions::{
            delivery, reading, recall,
            workbooks::{self, Report},
        },
        draws, mail, reminders,
        webhooks::{announce::Message, sending},
    },
    mechanisms::{db::Conn, jobs::Next},
};

/// Each queue, and how many of its jobs one node runs at once. Apart, a million coupon mails delay
/// no password reset.
pub const QUEUES: [(&str, usize); 11] = [
    ("accounts", 1),
    ("coupon_mail", 3),
    ("draws", 2),
    (WINNERS_QUEUE, 3),
    ("reminders", 3),
    ("reading", 2),
    ("delivery", 1),
    ("reports", 1),
    ("announcements", 2),
    ("webhooks", 256),
    (AUDIT_QUEUE, 1),
];
pub const AUDIT_QUEUE: &str = "audit";
pub const WINNERS_QUEUE: &str = "winner_mail";

/// Stored as JSON, so a variant or a field may be added but never renamed.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "job", rename_all = "snake_case")]
pub(crate) enum Job {
    ReadList {
        distribution: DistributionId,
    },
    Deliver {
        distribution: DistributionId,
    },
    Recall {
        distribution: DistributionId,
    },
    RecallHeld {
        distribution: DistributionId,
        coupons: Vec<CouponId>,
    },
    BuildReport(Report),
    Announce(Message),
    PostWebhook {
        webhook: WebhookId,
        delivery: DeliveryId,
    },
    MailCoupon {
        coupon: CouponId,
    },
    MailExpiry {
        coupon: CouponId,
    },
    Draw {
        of: Campaign,
    },
    TellEntrants {
        #[serde(rename = "stall")]
        claimable: ClaimableId,
    },
    MailAward {
        #[serde(rename = "stall")]
        claimable: ClaimableId,
        entry: EntryId,
    },
    MailEntrant {
        #[serde(rename = "stall")]
        claimable: ClaimableId,
        entry: EntryId,
    },
    Remind {
        of: Campaign,
    },
    MailReminder {
        of: Campaign,
        account: AccountId,
    },
    MailVerification {
        account: AccountId,
        language: Locale,
        nonce: u32,
    },
    MailReset {
        email: String,
        language: Locale,
        nonce: u32,
    },
    FillWallet {
        account: AccountId,
        email: String,
    },
    Audit,
}

impl Job {
    /// With its lane.
    pub(super) fn queue(&self) -> (&'static str, u64) {
        let queue = match self {
            Self::PostWebhook { webhook, .. } => return ("webhooks", webhook.0),
            Self::Audit => AUDIT_QUEUE,
            Self::Announce(_) => "announcements",
            Self::ReadList { .. } => "reading",
            Self::Deliver { .. } | Self::Recall { .. } | Self::RecallHeld { .. } => "delivery",
            Self::BuildReport(_) => "reports",
            Self::MailCoupon { .. }
            | Self::MailExpiry { .. }
            | Self::TellEntrants { .. }
            | Self::MailEntrant { .. } => "coupon_mail",
            Self::Draw { .. } => "draws",
            Self::MailAward { .. } => WINNERS_QUEUE,
            Self::Remind { .. } | Self::MailReminder { .. } => "reminders",
            Self::MailVerification { .. } | Self::MailReset { .. } | Self::FillWallet { .. } => {
                "accounts"
            }
        };
        (queue, 0)
    }

    pub(super) async fn run(self, engine: &Engine, localizer: &dyn Localizer) -> Result<Next> {
        match self {
            Self::Audit => audit::job(engine).await,
            Self::ReadList { distribution } => reading::run(engine, distribution).await,
            Self::Deliver { distribution } => delivery::run(engine, distribution).await,
            Self::Recall { distribution } => recall::run(engine, distribution).await,
            Self::RecallHeld { distribution, coupons } => {
                recall::watch(engine, distribution, &coupons).await
            }
            Self::Announce(message) => sending::fan_out(engine, localizer, message).await,
            Self::PostWebhook { delivery, .. } => sending::post(engine, delivery).await,
            Self::BuildReport(report) => workbooks::build(engine, localizer, &report).await,
            Self::MailCoupon { coupon } => mail::coupon(engine, localizer, coupon, false).await,
            Self::MailExpiry { coupon } => mail::coupon(engine, localizer, coupon, true).await,
            Self::Draw { of } => Box::pin(draws::drawing::run(engine, of)).await,
            Self::TellEntrants { claimable } => draws::telling::fan_out(engine, claimable).await,
            Self::MailAward { claimable, entry } => {
                draws::telling::mail(engine, localizer, claimable, entry, true).await
            }
            Self::MailEntrant { claimable, entry } => {
                draws::telling::mail(engine, localizer, claimable, entry, false).await
            }
            Self::Remind { of } => reminders::fan_out(engine, of).await,
            Self::MailReminder { of, account } => {
                reminders::mail(engine, localizer, of, account).await
            }
            Self::MailVerification { account, language, nonce } => {
                mail::verification(engine, localizer, account, language, nonce).await
            }
            Self::MailReset { email, language, nonce } => {
                mail::reset(engine, localizer, &email, language, nonce).await
            }
            Self::FillWallet { account, email } => {
                email::fill_wallet(engine, account, &email).await.map(|()| Next::Done)
            }
        }
    }

    /// Leaves nothing waiting for a job that will never run.
    pub(super) async fn abandon(self, tx: &mut Conn) -> Result<()> {
        match self {
            Self::ReadList { distribution } | Self::Deliver { distribution } => {
                delivery::abandon(tx, distribution).await
            }
            Self::BuildReport(report) => workbooks::abandon(tx, &report).await,
            // Nothing else would ever close the draw, or send the reminders.
            Self::Draw { .. } | Self::Remind { .. } => super::enqueue(tx, &[self], None).await,
            _ => Ok(()),
        }
    }
}
