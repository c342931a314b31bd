//! Gives the café a member list.

use dibs_infra::{Result, boxed};

use super::cafe::{self, Cafe};
use crate::{ops::context::OpsContext, shops::members};

const NAME: &str = "Coffee club";
const MEMBERS: usize = 12;

/// Makes the list, or finishes making it. The addresses' domain is reserved for examples.
#[boxed]
pub(super) async fn enrol(cx: &OpsContext, cafe: &Cafe) -> Result<()> {
    let lists = members::choices(&cx.shops, &cafe.auth).await?;
    let made = lists.into_iter().find(|list| list.name == NAME);
    let list = match made {
        Some(list) => list,
        None => members::create(&cx.shops, &cafe.auth, NAME, None).await?,
    };
    for name in cafe::names('_').into_iter().step_by(9).take(MEMBERS) {
        members::add(&cx.shops, &cafe.auth, list.id, &format!("{name}@post.example")).await?;
    }
    Ok(())
}
