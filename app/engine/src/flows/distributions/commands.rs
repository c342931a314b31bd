//! What a merchant does with a distribution.

use std::path::Path;

use dibs_domain::{
    id::{DistributionId, TemplateId},
    local_time::{self, Edge},
    refusal::{At, Code, Reason},
    spec::Audience,
    template::{self, Step},
    text,
};
use dibs_lists::Choice;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Distribution, State};
use crate::{
    Engine, Event, ManagerAuth, Result,
    flows::{
        jobs::{self, Job},
        publishing,
    },
    mechanisms::{db::Conn, files, idempotency},
    owners::{
        activity,
        distributions::{self, batches},
    },
};

#[derive(Clone, Debug, Default, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Sending {
    /// Empty, or in the past, for now.
    pub send_at: Option<String>,
    pub notify: bool,
}

#[derive(Serialize)]
pub struct Upload<'a> {
    pub template: TemplateId,
    #[serde(skip)]
    pub file: &'a Path,
    pub file_name: &'a str,
    /// Tells a repeat of a request from one with another file.
    pub file_hash: &'a [u8],
    pub choice: Choice,
    /// `None` makes a draft, to be previewed.
    pub sending: Option<Sending>,
}

pub async fn create(
    engine: &Engine,
    auth: &ManagerAuth,
    upload: &Upload<'_>,
    key: Option<&str>,
) -> Result<DistributionId> {
    let send_at = prepare(engine, auth, upload.template, upload.sending.as_ref()).await?;
    let [id, file, entry] = engine.ids.array().await?;
    files::store(&engine.db, file, upload.file).await?;

    let mut tx = engine.db.begin().await?;
    if let Some(first) = idempotency::earlier(&mut tx, auth.shop().id.0, key, upload, id).await? {
        return Ok(DistributionId(first));
    }
    let it = Distribution {
        file: Some(file),
        file_name: upload.file_name.chars().filter(|c| !c.is_control()).take(200).collect(),
        state: if upload.sending.is_some() { State::Sending } else { State::Draft },
        notify: upload.sending.as_ref().is_some_and(|sending| sending.notify),
        choice: upload.choice.clone(),
        send_at,
        ..Distribution::new(DistributionId(id), auth.shop().id, upload.template, engine.now())
    };
    files::keep(&mut tx, file).await?;
    let event = if upload.sending.is_some() { Event::ListSent } else { Event::ListUploaded };
    activity::record(&mut tx, entry, auth, Some(it.template), event)?;
    move_on(&mut tx, &it).await?;
    tx.commit().await?;
    Ok(it.id)
}

/// Checks that the template can be sent, and returns when. Sending a private draft publishes it,
/// which shows it to nobody else.
pub(super) async fn prepare(
    engine: &Engine,
    auth: &ManagerAuth,
    id: TemplateId,
    sending: Option<&Sending>,
) -> Result<Option<Timestamp>> {
    let template = publishing::get(engine, auth, id).await?.template;
    let typed = sending.and_then(|sending| text::filled(sending.send_at.as_deref()?));
    let send_at = typed.map(|typed| local_time::read(typed, &auth.shop().time_zone, Edge::Start));
    let send_at = send_at.transpose().at("send_at")?;
    let refuse = |reason| Err(Code::Conflict.because(reason).at("template_id").into());
    match (template.state, template.spec.audience) {
        (_, Audience::Code) => refuse(Reason::PublicCodeNotIssued),
        _ if template.spec.is_draw() => refuse(Reason::OnlyToWinners),
        (template::State::Draft, Audience::Drop) => refuse(Reason::NotPublished),
        (template::State::Ended, _) => refuse(Reason::AlreadyEnded),
        _ if !template.can_be_sent(send_at.unwrap_or_default().max(engine.now())) => {
            refuse(Reason::ExpiredByThen)
        }
        (template::State::Draft, _) if sending.is_some() => {
            publishing::step(engine, auth, id, Step::Publish, None).await.map(|_| send_at)
        }
        _ => Ok(send_at),
    }
}

/// Reads a draft again, from another sheet or by another column.
pub async fn choose(
    engine: &Engine,
    auth: &ManagerAuth,
    id: DistributionId,
    choice: Choice,
) -> Result<()> {
    change(engine, auth, id, None, (None, Value::Null), |it| {
        if it.state != State::Draft {
            return Err(Code::Conflict.because(Reason::AlreadySent).into());
        }
        (it.choice, it.is_read, it.unreadable) = (choice, false, None);
        it.discard_reading();
        Ok(true)
    })
    .await
}

/// Sends a draft. Asking again changes nothing.
pub async fn send(
    engine: &Engine,
    auth: &ManagerAuth,
    id: DistributionId,
    sending: &Sending,
    key: Option<&str>,
) -> Result<()> {
    let template = super::get(engine, auth, id).await?.template;
    let send_at = prepare(engine, auth, template, Some(sending)).await;
    change(engine, auth, id, Some(Event::ListSent), (key, json!(sending)), |it| match it.state {
        State::Draft if it.unreadable.is_none() => {
            (it.state, it.send_at, it.notify) = (State::Sending, send_at?, sending.notify);
            Ok(true)
        }
        State::Sending | State::Done => Ok(false),
        _ => Err(Code::Conflict.because(Reason::NotSendable).into()),
    })
    .await
}

/// Coupons that were already issued stay valid. The other rows fail as `cancelled`.
pub async fn cancel(
    engine: &Engine,
    auth: &ManagerAuth,
    id: DistributionId,
    key: Option<&str>,
) -> Result<()> {
    change(engine, auth, id, Some(Event::ListCancelled), (key, json!("cancel")), |it| {
        match it.state {
            // Nothing was promised for a draft's rows, so there are none to account for.
            State::Draft => {
                it.state = State::Cancelled;
                it.discard_reading();
            }
            State::Sending => it.state = State::Cancelling,
            State::Cancelling | State::Cancelled => return Ok(false),
            State::Done | State::Failed => {
                return Err(Code::Conflict.because(Reason::AlreadySent).into());
            }
        }
        Ok(true)
    })
    .await?;
    let (it, mut conn) = (super::get(engine, auth, id).await?, engine.db.conn().await?);
    batches::forget_earlier(&mut conn, &it).await
}

/// Stops it, and revokes those of its coupons that no order has used or is holding.
pub async fn revoke(
    engine: &Engine,
    auth: &ManagerAuth,
    id: DistributionId,
    key: Option<&str>,
) -> Result<()> {
    change(engine, auth, id, Some(Event::ListRecalled), (key, json!("revoke")), |it| {
        match it.state {
            State::Draft => return Err(Code::Conflict.because(Reason::NotFinished).into()),
            State::Sending => it.state = State::Cancelling,
            _ => {}
        }
        it.revoked_to_row = Some(0);
        Ok(true)
    })
    .await
}

/// `apply` says whether it changed anything.
async fn change(
    engine: &Engine,
    auth: &ManagerAuth,
    id: DistributionId,
    event: Option<Event>,
    (key, request): (Option<&str>, Value),
    apply: impl FnOnce(&mut Distribution) -> Result<bool> + Send,
) -> Result<()> {
    super::get(engine, auth, id).await?;
    let [entry] = engine.ids.array().await?;
    let mut tx = engine.db.begin().await?;
    if idempotency::earlier(&mut tx, auth.shop().id.0, key, &(id, request), id.0).await?.is_some() {
        return Ok(());
    }
    let mut it = distributions::lock(&mut tx, id).await?;
    if apply(&mut it)? {
        if event == Some(Event::ListRecalled) {
            jobs::enqueue(&mut tx, &[Job::Recall { distribution: id }], None).await?;
        }
        if let Some(event) = event {
            activity::record(&mut tx, entry, auth, Some(it.template), event)?;
        }
        move_on(&mut tx, &it).await?;
    }
    tx.commit().await
}

/// Saves it, with the job that its state calls for. One job too many does no harm.
pub(super) async fn move_on(tx: &mut Conn, it: &Distribution) -> Result<()> {
    distributions::save(tx, it).await?;
    let distribution = it.id;
    match (it.state, it.is_read, it.file) {
        (State::Cancelled | State::Failed, _, Some(file)) => files::release(tx, file).await,
        (State::Draft, true, _) | (State::Done | State::Cancelled | State::Failed, ..) => Ok(()),
        (_, false, _) => jobs::enqueue(tx, &[Job::ReadList { distribution }], None).await,
        (state, true, _) => {
            let run_at = it.send_at.filter(|_| state == State::Sending);
            jobs::enqueue(tx, &[Job::Deliver { distribution }], run_at).await
        }
    }
}
