//! After the faults: every question is asked once more, and what is left is sold.

use anyhow::Result;
use futures_util::{StreamExt, TryStreamExt, stream};
use rand::{SeedableRng, rngs::StdRng};
use sqlx::MySqlConnection;

use super::{Run, books, client::Answer, cluster::until, stage::Claimable};

const AT_ONCE: usize = 128;

pub async fn ask_everything_again(run: &Run<'_>) -> Result<()> {
    let intents = run.history.all().into_iter().filter(|intent| intent.is_repeatable());
    let again = stream::iter(intents.zip(0..)).map(async |(intent, seed)| {
        run.insist(&intent, None, &mut StdRng::seed_from_u64(seed)).await.map(drop)
    });
    again.buffer_unordered(AT_ONCE).try_collect::<()>().await?;
    let mut paths = Vec::new();
    for stage in run.stages.borrow().iter() {
        paths.extend(stage.lists.borrow().iter().map(|list| list.path.clone()));
    }
    for path in paths {
        until("a list is done", async || run.peek(&path).await["status"] == "done").await?;
    }
    Ok(())
}

/// Newcomers must get every unit that the rows leave free, and then no more.
pub async fn sell_the_rest(run: &Run<'_>, mysql: &mut MySqlConnection) -> Result<Vec<String>> {
    let stages = run.stages.borrow().clone();
    let prizes = books::prizes(mysql).await?;
    let most =
        stages.iter().flat_map(|stage| &stage.claimables).map(|claimable| claimable.stock).max();
    let buyers = (0..=most.unwrap_or(0)).map(|_| run.newcomer()).collect::<Result<Vec<_>>>()?;
    let buy = async |claimable: &Claimable, unit: u64| {
        let rng = &mut StdRng::seed_from_u64(unit);
        let grab = run.grab(claimable, &buyers[unit as usize], 1, None, rng).await?;
        run.insist(&grab, None, rng).await
    };
    let mut broken = Vec::new();
    for claimable in stages.iter().flat_map(|stage| &stage.claimables) {
        let taken: u64 =
            prizes.iter().filter(|it| it.claimable == claimable.id).map(|it| it.units).sum();
        let left = claimable.stock.saturating_sub(taken);
        let answers =
            stream::iter(0..left).map(|unit| buy(claimable, unit)).buffer_unordered(AT_ONCE);
        let answers: Vec<Answer> = answers.try_collect().await?;
        let (sold, last) =
            (answers.iter().filter_map(Answer::body).count() as u64, buy(claimable, left).await?);
        if sold != left || last != Answer::Refused("sold_out".into()) {
            broken.push(format!(
                "{} had {left} left, sold {sold}, and then answered {last:?}",
                claimable.page()
            ));
        }
    }
    Ok(broken)
}
