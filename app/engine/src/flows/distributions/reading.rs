//! The job that reads a distribution's file into batches.

use std::time::Instant;

use dibs_domain::id::DistributionId;

use super::{State, commands, delivery};
use crate::{
    Engine, Result,
    flows::claims,
    mechanisms::{
        files,
        jobs::Next,
        list_reader::{ListReader, Message},
    },
    owners::{
        distributions::{self, batches},
        shops,
    },
};

/// Each attempt starts over under a higher reading number, and writes only while that is still
/// the distribution's. So of several attempts, only the last counts.
pub async fn run(engine: &Engine, id: DistributionId) -> Result<Next> {
    let mut tx = engine.db.begin().await?;
    let mut it = distributions::lock(&mut tx, id).await?;
    let Some(file) = it.file.filter(|_| !it.is_read && !it.is_finished()) else {
        return Ok(Next::Done);
    };
    it.discard_reading();
    distributions::save(&mut tx, &it).await?;
    tx.commit().await?;
    batches::forget_earlier(&mut *engine.db.conn().await?, &it).await?;

    let (file, shop) =
        (files::temporary_copy(&engine.db, file).await?, shops::get(engine, it.shop).await?);
    let mut reader =
        ListReader::start(&engine.options.program, file.path(), &shop.country, &it.choice)?;
    loop {
        let step = Instant::now();
        let message = reader.next().await?;
        let mut tx = engine.db.begin().await?;
        let mut now = distributions::lock(&mut tx, id).await?;
        if now.reading != it.reading || now.is_finished() {
            return Ok(Next::Done);
        }
        match message {
            Message::Rows(rows) => {
                now.rows += rows.len() as u32;
                now.faulty += rows.iter().filter(|row| row.recipient.is_err()).count() as u32;
                batches::insert(&mut tx, &now, &rows).await?;
                distributions::save(&mut tx, &now).await?;
                tx.commit().await?;
                claims::give_way(engine, step).await;
            }
            Message::End(survey, unreadable) => {
                if unreadable.is_some() {
                    now.discard_reading();
                    now.state =
                        if now.state == State::Draft { State::Draft } else { State::Failed };
                }
                (now.survey, now.unreadable, now.is_read) = (survey, unreadable, true);
                commands::move_on(&mut tx, &now).await?;
                if now.is_finished() {
                    delivery::announce_end(&mut tx, &now).await?;
                }
                tx.commit().await?;
                batches::forget_earlier(&mut *engine.db.conn().await?, &now).await?;
                return Ok(Next::Done);
            }
        }
    }
}
