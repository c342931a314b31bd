//! The SQL for what a series remembers of its next drop.

use dibs_domain::{id::TemplateId, template::State};
use dibs_infra::{
    Error, Result,
    db::{Columns, Tx},
    sql::Sql,
};
use sqlx::Row;

use super::rows::LockedSeries;

/// What a series gave its next drop. Whatever differs in the drop is the merchant's own change.
pub struct Origin {
    pub drop: TemplateId,
    /// The hash of the spec that it was given, or `None` if the first release published it.
    pub made_from: Option<String>,
    pub stock: u32,
    /// The state that the drop had, while the series has withdrawn it.
    pub withdrawn_from: Option<State>,
}

pub async fn get(tx: &mut Tx, series: &LockedSeries) -> Result<Option<Origin>> {
    let select = sqlx::query("SELECT * FROM next_drops WHERE series_id = ?").bind(series.id.0);
    let Some(row) = select.fetch_optional(&mut **tx).await? else { return Ok(None) };
    let withdrawn_from = row.maybe_text("withdrawn_from")?.map(str::parse::<State>);
    Ok(Some(Origin {
        drop: TemplateId(row.try_get("template_id")?),
        made_from: row.maybe_text("made_from")?.map(str::to_owned),
        stock: row.try_get("stock")?,
        withdrawn_from: withdrawn_from.transpose().map_err(Error::failed)?,
    }))
}

pub async fn save(tx: &mut Tx, series: &LockedSeries, origin: &Origin) -> Result<()> {
    let (id, state) = (series.held_by(tx).id, origin.withdrawn_from.map(<&str>::from));
    let replace = Sql::new(
        "REPLACE INTO next_drops (series_id, template_id, made_from, stock, withdrawn_from) VALUES ",
    );
    let row = (id.0, origin.drop.0, &origin.made_from, origin.stock, state);
    replace.value(row).execute(tx).await.map(drop)
}
