//! A series' drop that has not opened yet. It is kept through edits, pauses and resumes, so that
//! its link, its reminders and the merchant's own changes to it hold.

use dibs_domain::{
    id::{PictureId, TemplateId},
    series,
    spec::{MAX_STOCK, Spec},
    template::{State, Template},
};
use dibs_infra::{Result, db::Tx};
use jiff::Timestamp;

use super::store::{
    LockedSeries,
    next_drops::{self, Origin},
    occurrences::{self, Occurrence},
    withdrawn_drops,
};
use crate::{coupons::templates::LockedTemplate, versions};

/// An unopened drop under its lock, which has no occurrence. It must be published or withdrawn.
pub struct NextDrop {
    locked: LockedTemplate,
    origin: Origin,
}

impl NextDrop {
    /// Locks the series' unopened drop, whether published or withdrawn, and frees its time. Call it
    /// before changing the plan. A drop that a merchant has opened early or ended is left alone,
    /// and still uses up its time.
    pub async fn take(tx: &mut Tx, series: &LockedSeries) -> Result<Option<Self>> {
        let planned = occurrences::last_planned(tx, series).await?.and_then(|it| it.drop);
        let stock = series.plan.stock;
        let origin = match (next_drops::get(tx, series).await?, planned) {
            (Some(it), _) if it.withdrawn_from.is_some() || Some(it.drop) == planned => it,
            (_, Some(drop)) => Origin { drop, made_from: None, stock, withdrawn_from: None },
            (_, None) => return Ok(None),
        };
        let mut locked = LockedTemplate::lock(tx, origin.drop).await?;
        locked.template.state = origin.withdrawn_from.unwrap_or(locked.template.state);
        if !locked.template.is_unopened(locked.now) {
            return Ok(None);
        }
        if origin.withdrawn_from.is_none() {
            occurrences::remove(tx, series, series.planned_to).await?;
        }
        Ok(Some(Self { locked, origin }))
    }

    /// Ends the drop, and remembers it, so that resuming the series before its opening brings it
    /// back.
    pub async fn withdraw(mut self, tx: &mut Tx, series: &LockedSeries) -> Result<()> {
        let state = std::mem::replace(&mut self.locked.template.state, State::Ended);
        self.locked.may_come_back = series.state == series::State::Paused;
        self.locked.save(tx).await?;
        withdrawn_drops::add(tx, series, self.origin.drop).await?;
        next_drops::save(tx, series, &Origin { withdrawn_from: Some(state), ..self.origin }).await
    }

    /// Gives the drop a new spec, photo and planned stock, each only if it differs from what the series
    /// gave it before. Returns `false`, with nothing changed, if a template could not be edited so.
    fn follow(&mut self, spec: &Spec, photo: Option<PictureId>, planned_stock: u32) -> bool {
        let LockedTemplate { template, stock, now, .. } = &mut self.locked;
        let is_same = self.origin.made_from == Some(fingerprint(spec, photo));
        let photo = if is_same { template.photo } else { photo };
        let spec = if is_same { template.spec.clone() } else { spec.clone() };
        let total = match planned_stock == self.origin.stock {
            true => stock.total,
            false => MAX_STOCK.min(planned_stock + stock.total.saturating_sub(self.origin.stock)),
        };
        let fits =
            template.check_edit(*stock, template.spec.per_person, &spec, total, *now).is_ok();
        if fits {
            (template.spec, template.photo, stock.total) = (spec, photo, total);
        }
        fits
    }
}

/// Publishes the drop for one of a series' times, and returns its occurrence. It keeps the `earlier`
/// drop if that can follow the change. Otherwise it makes one with the id `id`.
pub async fn publish(
    tx: &mut Tx,
    series: &LockedSeries,
    (earlier, id): (Option<NextDrop>, TemplateId),
    (opens_at, spec): (Timestamp, Spec),
    photo: Option<PictureId>,
    now: Timestamp,
) -> Result<Occurrence> {
    let (stock, made_from) = (series.plan.stock, Some(fingerprint(&spec, photo)));
    let (mut kept, mut state) = (None, State::Published);
    if let Some(mut earlier) = earlier {
        state = earlier.locked.template.state;
        match earlier.follow(&spec, photo, stock) {
            true => kept = Some(earlier.locked),
            false => earlier.withdraw(tx, series).await?,
        }
    }
    let mut locked = match kept {
        Some(locked) => locked,
        None => {
            let (shop, published_at) = (series.shop, Some(now));
            let draft = Template {
                id,
                shop,
                state: State::Draft,
                spec,
                photo,
                published_at,
                updated_at: None,
            };
            LockedTemplate::insert(tx, draft, stock, now).await?
        }
    };
    locked.template.state = state;
    locked.save(tx).await?;
    let drop = locked.template.id;
    next_drops::save(tx, series, &Origin { drop, made_from, stock, withdrawn_from: None }).await?;
    Ok(Occurrence { opens_at, drop: Some(drop) })
}

/// Returns a hash of what a drop is made from. Without a photo it is that of the spec alone, as in
/// the rows that were stored before templates had photos.
fn fingerprint(spec: &Spec, photo: Option<PictureId>) -> String {
    photo.map_or_else(|| versions::of(spec), |photo| versions::of(&(spec, photo)))
}
