//! Reads an upload's file from top to bottom: to count its rows, to load them, or both at once.

use std::time::Instant;

use anyhow::anyhow;
use dibs_infra::{Result, db::Tx, files};
use dibs_lists::{Choice, DetectedLayout, FIRST_ROWS, Row, Unreadable};

use super::{
    ending,
    upload::{MemberUpload, State},
};
use crate::{
    list_reader::{ListReader, Message},
    quotas,
    shops::{
        context::ShopsContext,
        members::{
            merging::{self, Entry},
            store::{
                lists::{self, LockedList},
                people, rows,
                uploads::{self, LockedUpload},
            },
        },
    },
};

/// Up to this many of the reader's batches share a commit, unless they are merged into the list's
/// own members. That is slower, and single changes wait for it.
const BATCHES_AT_ONCE: usize = 5;
/// A file with fewer invalid rows than this replaces a list, however short it is.
const MIN_INVALID_TO_REFUSE: u32 = 10;

/// Goes through the rows that are not yet dealt with. It returns at the end of the file, or as soon
/// as the upload is no longer as `began` shows it.
pub async fn run(cx: &ShopsContext, began: &MemberUpload) -> Result<()> {
    let file = files::temporary_copy(&cx.infra, began.file).await?;
    let choice = Choice { as_members: true, ..began.choice.clone() };
    let reader = ListReader::start(&cx.program, file.path(), &began.country, &choice)?;
    let mut messages = reader.read_ahead(BATCHES_AT_ONCE);
    let is_merging = began.state == State::Loading && began.staged.is_none();
    loop {
        cx.infra.require_space(0)?;
        let (step_began, mut ready) = (Instant::now(), Vec::new());
        if messages.recv_many(&mut ready, if is_merging { 1 } else { BATCHES_AT_ONCE }).await == 0 {
            return Err(anyhow!("the list reader stopped without a word").into());
        }
        let (mut batch, mut end) = (Vec::new(), None);
        for message in ready {
            match message? {
                Message::Rows(more) => batch.extend(more),
                Message::End(survey, unreadable) => end = Some((*survey, unreadable)),
            }
        }

        let place = cx.infra.shares.for_bulk_step().await;
        let mut tx = cx.infra.db.begin().await?;
        let (mut list, mut upload) = ending::lock(&mut tx, began.job()).await?;
        if stage(&upload) != stage(began) {
            return Ok(());
        }
        batch.retain(|row| row.number > upload.done_to_row);
        upload.done_to_row = batch.last().map_or(upload.done_to_row, |row| row.number);
        if !upload.is_read {
            count(&mut tx, &mut upload, &batch)?;
        }
        if let Some(why) = past_quota(&mut tx, &list, &upload, batch.len()).await? {
            upload.unreadable = Some(why);
            ending::end(&mut tx, &list, &mut upload, State::Failed).await?;
            return tx.commit().await;
        }
        if upload.state == State::Loading {
            load(&mut tx, &mut list, &mut upload, batch).await?;
        }
        if let Some((survey, unreadable)) = end {
            conclude(&mut tx, &list, &mut upload, survey, unreadable).await?;
            return tx.commit().await;
        }
        uploads::save(&mut tx, &upload);
        tx.commit().await?;
        drop(place);
        cx.infra.bulk_throttle.pause(step_began).await;
    }
}

/// Returns the fields that identify one pass over the file. If they change, that pass must stop.
fn stage(upload: &MemberUpload) -> (State, u64, bool) {
    (upload.state, upload.reading, upload.is_read)
}

/// Counts rows, and keeps those that a preview or the results show.
fn count(tx: &mut Tx, upload: &mut MemberUpload, batch: &[Row]) -> Result<()> {
    let mut kept = Vec::new();
    for row in batch {
        match row.problem() {
            Some("duplicate") => upload.duplicates += 1,
            Some(_) => upload.invalid += 1,
            None => {}
        }
        if row.recipient.is_err() || (upload.rows as usize) < FIRST_ROWS {
            kept.push(row);
        }
        upload.rows += 1;
    }
    rows::insert(tx, upload.reading, &kept)
}

/// Says why a staged generation cannot take more rows, if it cannot. It needs no room of its own
/// until it outgrows the generation that it will replace.
async fn past_quota(
    tx: &mut Tx,
    list: &LockedList,
    upload: &MemberUpload,
    rows: usize,
) -> Result<Option<Unreadable>> {
    if upload.staged.is_none() {
        return Ok(None);
    }
    let spare = list.members.saturating_sub(upload.added) as usize;
    quotas::MEMBERS_BY_FILE.exceeded(tx, list.shop.0, rows.saturating_sub(spare)).await
}

async fn load(
    tx: &mut Tx,
    list: &mut LockedList,
    upload: &mut MemberUpload,
    batch: Vec<Row>,
) -> Result<()> {
    upload.loaded += batch.len() as u32;
    let (mut new, mut entries) = (Vec::new(), Vec::new());
    for row in batch {
        match (row.member, row.recipient.is_ok()) {
            (None, _) => {}
            // This needs no merge: the row is no duplicate, and a staged generation holds only this
            // file's rows.
            (Some(member), true) if upload.staged.is_some() => new.push(member),
            (Some(member), true) => entries.push((member, Entry::Newer)),
            (Some(member), false) => entries.push((member, Entry::Repeat)),
        }
    }
    let generation = upload.staged.unwrap_or(list.generation);
    people::insert(tx, generation, &new);
    let growth = new.len() as i32 + merging::merge(tx, generation, entries).await?;
    upload.added = upload.added.saturating_add_signed(growth);
    if upload.staged.is_none() {
        list.members = list.members.saturating_add_signed(growth);
        lists::save(tx, list);
    }
    Ok(())
}

/// Records what the end of the file showed, and moves the upload on.
async fn conclude(
    tx: &mut Tx,
    list: &LockedList,
    upload: &mut LockedUpload,
    mut survey: DetectedLayout,
    unreadable: Option<Unreadable>,
) -> Result<()> {
    // A file that is loaded during its first reading had no preview. If most of its rows are
    // invalid, it is refused, so that a wrong file cannot empty the list.
    let would_gut_list = upload.state == State::Loading
        && !upload.is_read
        && upload.replaces
        && list.members > 0
        && upload.invalid >= MIN_INVALID_TO_REFUSE
        && upload.invalid > upload.rows / 2;
    upload.unreadable = unreadable
        .or((upload.people() == 0).then_some(Unreadable::NoMembers))
        .or(would_gut_list.then_some(Unreadable::MostlyInvalid));
    // These opt-outs are already on the members, since their later rows were merged.
    survey.opted_out_later.clear();
    upload.survey = survey;
    upload.is_read = true;
    match upload.state {
        State::Draft => {}
        _ if upload.unreadable.is_some() => {
            return ending::end(tx, list, upload, State::Failed).await;
        }
        State::Loading => upload.state = State::Finishing,
        _ => {}
    }
    uploads::save(tx, upload);
    Ok(())
}
