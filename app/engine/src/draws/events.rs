//! Tells a shop's own systems that a draw has ended.

use dibs_domain::id::{Campaign, ShopId};
use dibs_infra::{Result, db::Tx};

use crate::{
    coupons::templates,
    draw_state::{self, Draw},
    goods::sales,
};

/// Announces that a draw was drawn or cancelled, and moves the time of change of its drop or sale,
/// so that polling finds it too. The caller holds the lock of that drop or sale.
pub async fn announce_end(
    tx: &mut Tx,
    (shop, campaign): (ShopId, Campaign),
    draw: &Draw,
) -> Result<()> {
    match campaign {
        Campaign::Drop(id) => templates::note_change(tx, id).await?,
        Campaign::Sale(id) => sales::note_change(tx, id).await?,
    }
    draw_state::announce_end(tx, (shop, campaign), draw).await
}
