//! Makes, confirms and cancels an upload.

use std::path::Path;

use dibs_domain::{
    id::{MemberListId, MemberUploadId},
    refusal::{Code, Reason},
};
use dibs_infra::{
    Result, boxed,
    db::Tx,
    files, idempotency,
    jobs::{self, Job},
};
use dibs_lists::{Choice, DetectedLayout};
use serde::Serialize;

use super::{
    ending,
    upload::{MemberUpload, State},
};
use crate::{
    quotas,
    shops::{
        ManagerAuth,
        activity::{self, Event},
        context::ShopsContext,
        members::{
            jobs::{Leftover, LoadMembers},
            store::{
                lists::{self, LockedList},
                uploads::{self, LockedUpload},
            },
            sweeping,
        },
    },
    versions,
};

/// A list has at most this many uploads that have not ended, drafts included.
const MAX_UNFINISHED: i64 = 20;

/// Describes an uploaded file. Its serialised form identifies the request for idempotency.
#[derive(Serialize)]
pub struct NewUpload<'a> {
    pub list: MemberListId,
    #[serde(skip)]
    pub file: &'a Path,
    pub file_name: &'a str,
    /// The file's hash, which tells a repeat of a request from one with another file.
    pub file_hash: &'a [u8],
    pub choice: Choice,
    pub replaces: bool,
    /// Whether it waits for [`confirm`] once it has been read.
    pub is_draft: bool,
}

/// Stores an uploaded file, and queues the job that reads it.
#[boxed]
pub async fn create(
    cx: &ShopsContext,
    auth: &ManagerAuth,
    new: &NewUpload<'_>,
    key: Option<&str>,
) -> Result<MemberUploadId> {
    let (shop, [id, file, reading, activity_id]) = (auth.shop(), cx.infra.ids.array().await?);
    let place = cx.infra.shares.slow_work.take(auth.shop().id.0).await;
    files::store(&cx.infra, file, new.file).await?;
    drop(place);
    let charged = quotas::UPLOADS.charge(&cx.infra.db, shop.id.0, file).await;
    let mut tx = cx.infra.db.begin().await?;
    let mut list = lists::lock(&mut tx, shop.id, new.list).await?;
    if let Some(first) = idempotency::earlier(&mut tx, shop.id.0, key, new, id).await? {
        return Ok(MemberUploadId(first));
    }
    // The quota's refusal is returned only after the idempotency check, so that a repeated request
    // gets its first answer.
    charged?;
    if uploads::count_unfinished(&mut tx, list.id).await? >= MAX_UNFINISHED {
        return Err(Code::Conflict.because(Reason::TooManyUploads { max: MAX_UNFINISHED }).into());
    }
    let upload = MemberUpload {
        id: MemberUploadId(id),
        shop: shop.id,
        list: list.id,
        file,
        file_name: new.file_name.chars().filter(|c| !c.is_control()).take(200).collect(),
        country: shop.country.clone(),
        replaces: new.replaces,
        state: State::Draft,
        choice: new.choice.clone(),
        survey: DetectedLayout::default(),
        unreadable: None,
        reading,
        is_read: false,
        rows: 0,
        invalid: 0,
        duplicates: 0,
        staged: None,
        loaded: 0,
        added: 0,
        done_to_row: 0,
        turn: 0,
        replayed_to: list.last_turn,
        created_at: cx.infra.now(),
    };
    let mut upload = uploads::insert(&mut tx, &list, upload);
    files::keep(&mut tx, file).await?;
    if !new.is_draft {
        start(&mut tx, activity_id, auth, &mut list, &mut upload)?;
    }
    jobs::enqueue(&mut tx, &[upload.job()], None).await?;
    tx.commit().await?;
    cx.infra.wake_workers(LoadMembers::QUEUE);
    Ok(MemberUploadId(id))
}

/// Has a draft's file read again, from another sheet, by another column, or with or without its
/// hidden rows.
#[boxed]
pub async fn choose(cx: &ShopsContext, of: &MemberUpload, choice: Choice) -> Result<()> {
    let ([reading], mut tx) = (cx.infra.ids.array().await?, cx.infra.db.begin().await?);
    let (_, mut upload) = ending::lock(&mut tx, of.job()).await?;
    if upload.state != State::Draft {
        return Err(Code::Conflict.because(Reason::UploadStarted).into());
    }
    sweeping::queue(&mut tx, upload.shop, Leftover::Reading(upload.reading)).await?;
    let it = &mut *upload;
    (it.choice, it.reading, it.is_read, it.unreadable) = (choice, reading, false, None);
    (it.rows, it.invalid, it.duplicates, it.done_to_row) = (0, 0, 0, 0);
    uploads::save(&mut tx, &upload);
    jobs::enqueue(&mut tx, &[upload.job()], None).await?;
    tx.commit().await?;
    cx.infra.wake_workers(LoadMembers::QUEUE);
    Ok(())
}

/// Loads a draft that has been read. `version` is the one that its preview showed. Asking again
/// changes nothing.
#[boxed]
pub async fn confirm(
    cx: &ShopsContext,
    auth: &ManagerAuth,
    of: &MemberUpload,
    version: Option<&str>,
) -> Result<()> {
    let ([activity_id], mut tx) = (cx.infra.ids.array().await?, cx.infra.db.begin().await?);
    let (mut list, mut upload) = ending::lock(&mut tx, of.job()).await?;
    match upload.state {
        State::Draft if upload.is_read && upload.unreadable.is_none() => {
            versions::check(version, &upload.version(), true)?;
        }
        State::Draft | State::Cancelled | State::Failed => {
            return Err(Code::Conflict.because(Reason::UploadNotLoadable).into());
        }
        _ => return Ok(()),
    }
    start(&mut tx, activity_id, auth, &mut list, &mut upload)?;
    jobs::enqueue(&mut tx, &[upload.job()], None).await?;
    tx.commit().await
}

/// Stops an upload. Whoever it has already added to the list's own members stays.
#[boxed]
pub async fn cancel(cx: &ShopsContext, of: &MemberUpload) -> Result<()> {
    let mut tx = cx.infra.db.begin().await?;
    let (list, mut upload) = ending::lock(&mut tx, of.job()).await?;
    match upload.state {
        State::Done => return Err(Code::Conflict.because(Reason::UploadDone).into()),
        State::Cancelled | State::Failed => {}
        _ => ending::end(&mut tx, &list, &mut upload, State::Cancelled).await?,
    }
    tx.commit().await
}

/// Puts a draft in line behind the list's other uploads.
fn start(
    tx: &mut Tx,
    activity_id: u64,
    auth: &ManagerAuth,
    list: &mut LockedList,
    upload: &mut LockedUpload,
) -> Result<()> {
    upload.state = State::Queued;
    upload.turn = list.next_turn();
    lists::save(tx, list);
    uploads::save(tx, upload);
    let name = list.name.clone();
    let event = match upload.replaces {
        true => Event::MembersReplaced { name },
        false => Event::MembersUploaded { name },
    };
    activity::record(tx, activity_id, auth, None, event)
}
