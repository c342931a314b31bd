//! A shop's list of a raffle's entrants, with those flagged who may be one person.

use std::collections::{BTreeSet, HashMap};

use dibs_domain::{
    id::{AccountId, ShopId, StockId},
    refusal::Code,
    text,
};
use dibs_infra::{Page, Paged, Result, boxed, db::Conn};

use super::{
    context::DrawsContext,
    entrant::{Entrant, EntrantFilter, RaffleSummary, SharedNetwork},
    raffle::Raffle,
    reads,
    store::{
        entries, exclusions,
        listing::{self, StoredEntrant},
        networks, results,
    },
    views::{ListedState, Prize},
};
use crate::{
    draw_state::{self, State},
    identity::{links, people::People},
    shops::ManagerAuth,
};

/// Returns what the shop's draw with this id is for. The id is that of its drop or its offer.
pub(super) async fn own_prize(cx: &DrawsContext, auth: &ManagerAuth, id: StockId) -> Result<Prize> {
    let claimable = listing::claimable(&mut *cx.infra.db.conn().await?, id).await?;
    let prize = reads::prize(cx, claimable).await?;
    if prize.shop.id == auth.shop().id { Ok(prize) } else { Err(Code::NotFound.into()) }
}

/// Returns the totals of the raffle that a draw is in.
#[boxed]
pub async fn raffle_summary(
    cx: &DrawsContext,
    auth: &ManagerAuth,
    draw: StockId,
) -> Result<RaffleSummary> {
    let prize = own_prize(cx, auth, draw).await?;
    let mut conn = cx.infra.db.conn().await?;
    let draws = draw_state::many(&mut conn, &prize.raffle.draws).await?;
    let excluded = exclusions::count(&mut conn, &prize.raffle).await?;
    let is_open = draws.iter().all(|draw| draw.state == State::Open);
    Ok(RaffleSummary {
        entries: draws.iter().map(|draw| draw.entries).sum(),
        excluded,
        is_closed: !is_open || prize.closes_at <= cx.infra.now(),
        is_swept: draws.iter().any(|draw| draw.is_swept),
        prize,
    })
}

/// Lists the entrants of the raffle that a draw is in, newest entry first. With a filter, a page
/// may be short or empty and still have another after it.
#[boxed]
pub async fn list_entrants(
    cx: &DrawsContext,
    auth: &ManagerAuth,
    draw: StockId,
    filter: &EntrantFilter,
    page: Page,
) -> Result<Paged<Entrant>> {
    let (raffle, shop) = (own_prize(cx, auth, draw).await?.raffle, auth.shop().id);
    let mut conn = cx.infra.db.conn().await?;
    let ids = listing::ids(&mut conn, shop, &raffle, filter, page).await?;
    let stored = listing::by_ids(&mut conn, &raffle, &ids.items).await?;
    let excluded = exclusions::among(&mut conn, &ids.items).await?;
    let draws = draw_state::many(&mut conn, &raffle.draws).await?;
    let drawn = Vec::from_iter(draws.iter().filter(|it| it.state == State::Drawn).map(|it| it.id));
    let states = results::states(&mut conn, &drawn, &ids.items).await?;
    let used: BTreeSet<u64> = stored.iter().filter_map(|it| it.network).collect();
    let on_network = networks::counts(&mut conn, &Vec::from_iter(used)).await?;
    let accounts = Vec::from_iter(stored.iter().map(|it| it.entry.account));
    let on_mailbox = count_by_mailbox(&mut conn, shop, &raffle, &accounts).await?;

    let describe = |StoredEntrant { entry, name, network }| {
        let shared = |id: u64| Some(SharedNetwork { id, entries: *on_network.get(&id)? });
        let is_excluded = excluded.contains(&entry.id);
        Entrant {
            id: entry.id,
            claimable: raffle.claimable(entry.draw),
            account: entry.account,
            name,
            is_excluded,
            state: drawn
                .contains(&entry.draw)
                .then(|| ListedState::of(is_excluded, states.get(&entry.id))),
            shares_mailbox: on_mailbox.get(&entry.account).is_some_and(|count| *count > 1),
            network: network.and_then(shared).filter(|shared| shared.entries > 1),
        }
    };
    let items = stored.into_iter().map(describe).filter(|it| passes(it, filter)).collect();
    Ok(Paged { items, next: ids.next })
}

/// Applies the part of a filter that SQL could not.
fn passes(entrant: &Entrant, filter: &EntrantFilter) -> bool {
    let fold = |name: &str| text::plain(name).to_lowercase();
    match filter {
        EntrantFilter::Flagged => entrant.shares_mailbox || entrant.network.is_some(),
        // Only the name that the shop is shown may match, or it could test guesses at an address.
        EntrantFilter::Named(name) => {
            fold(name) == fold(&entrant.name) || fold(name) == entrant.id.to_string()
        }
        EntrantFilter::All | EntrantFilter::Excluded | EntrantFilter::Network(_) => true,
    }
}

/// Counts the entries of each linked account and its siblings. A sibling's entry is refused, so
/// there are several only if the accounts came to share a mailbox after they had entered.
async fn count_by_mailbox(
    conn: &mut Conn,
    shop: ShopId,
    raffle: &Raffle,
    accounts: &[AccountId],
) -> Result<HashMap<AccountId, u32>> {
    let rows = links::select(accounts).fetch(conn).await?;
    let (linked, mut counts) = (Vec::from_iter(links::found_in(&rows)?), HashMap::new());
    if linked.is_empty() {
        return Ok(counts);
    }
    let people = People::of_shoppers(conn, shop, &linked).await?;
    let found = entries::of_accounts(conn, &raffle.draws, &people.accounts()).await?;
    for account in found.iter().flat_map(|entry| people.accounts_limited_by(entry.account)) {
        *counts.entry(account).or_insert(0) += 1;
    }
    Ok(counts)
}
