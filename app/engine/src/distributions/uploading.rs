//! Makes a distribution of an uploaded list.

use std::path::Path;

use dibs_domain::id::{DistributionId, TemplateId};
use dibs_infra::{Result, boxed, files, idempotency};
use dibs_lists::Choice;
use serde::Serialize;

use super::{
    commands::{Sending, prepare},
    context::DistributionsContext,
    distribution::{Distribution, State},
    progress,
};
use crate::shops::{
    ManagerAuth,
    activity::{self, Event},
};

/// Describes an uploaded list. Its serialised form identifies the request for idempotency.
#[derive(Serialize)]
pub struct Upload<'a> {
    pub template: TemplateId,
    #[serde(skip)]
    pub file: &'a Path,
    pub file_name: &'a str,
    /// The file's hash, which tells a repeat of a request from one with another file.
    pub file_hash: &'a [u8],
    /// The sheet and column to read recipients from.
    pub choice: Choice,
    /// When and how to send the list. `None` makes a draft, to be previewed.
    pub sending: Option<Sending>,
}

/// Stores an uploaded list as a new distribution, and queues the job that reads it.
#[boxed]
pub async fn create(
    cx: &DistributionsContext,
    auth: &ManagerAuth,
    upload: &Upload<'_>,
    key: Option<&str>,
) -> Result<DistributionId> {
    let send_at = prepare(cx, auth, upload.template, upload.sending.as_ref()).await;
    let [id, file, activity_id] = cx.infra.ids.array().await?;
    if send_at.is_ok() {
        files::store(&cx.infra.db, file, upload.file).await?;
    }

    let mut tx = cx.infra.db.begin().await?;
    if let Some(first) = idempotency::earlier(&mut tx, auth.shop().id.0, key, upload, id).await? {
        return Ok(DistributionId(first));
    }
    // A refusal counts only now: a repeated request gets its first answer after its time has passed.
    let send_at = send_at?;
    let distribution = Distribution {
        file: Some(file),
        file_name: upload.file_name.chars().filter(|c| !c.is_control()).take(200).collect(),
        state: if upload.sending.is_some() { State::Sending } else { State::Draft },
        notify: upload.sending.as_ref().is_some_and(|sending| sending.notify),
        is_texted: upload.sending.as_ref().is_some_and(|sending| sending.text),
        choice: upload.choice.clone(),
        send_at,
        ..Distribution::new(DistributionId(id), auth.shop().id, upload.template, cx.infra.now())
    };
    files::keep(&mut tx, file).await?;
    let event = if upload.sending.is_some() { Event::ListSent } else { Event::ListUploaded };
    activity::record(&mut tx, activity_id, auth, Some(distribution.template), event)?;
    let id = progress::start(&mut tx, distribution).await?;
    tx.commit().await.map(|()| id)
}
