//! A seeded mix of concurrent deductions, returns, repeats and restocks, against a simple model.
//!
//! Each round's requests go out together, so the model cannot know their order. It takes the
//! successes as given, and checks that they fit, and that some order explains each refusal.

use std::collections::HashMap;

use futures_util::future::join_all;
use rand::{RngExt, SeedableRng, rngs::StdRng};

use crate::support::{App, Checkout};

const SKUS: [&str; 3] = ["A", "B", "C"];
type Units = [i64; 3];

#[derive(Clone, Debug)]
enum Request {
    Deduct(String, Units),
    Return(String, String, Units),
    Restock(usize, i64),
}

#[derive(Default)]
struct Model {
    available: Units,
    /// The units that each deduction has not yet returned.
    out: HashMap<String, Units>,
    /// The units of each request that succeeded, by its path.
    done: HashMap<String, Units>,
}

fn add(to: &mut Units, units: Units, sign: i64) {
    to.iter_mut().zip(units).for_each(|(total, n)| *total += sign * n);
}

fn exceeds(units: Units, limit: Units) -> bool {
    units.iter().zip(limit).any(|(n, most)| *n > 0 && *n > most)
}

fn draw(rng: &mut StdRng, earlier: &[Request], round: u32) -> Request {
    let mut units = |most| {
        let mut units: Units = std::array::from_fn(|_| rng.random_range(0..=most));
        units[rng.random_range(0..3)] = rng.random_range(1..=most);
        units
    };
    let (large, small) = (units(4), units(1));
    let name = rng.random_range(round * 4..round * 4 + 12).to_string();
    match rng.random_range(0..10) {
        0..3 if !earlier.is_empty() => {
            earlier[rng.random_range(earlier.len().saturating_sub(40)..earlier.len())].clone()
        }
        0..6 => Request::Deduct(name, large),
        6..9 => Request::Return(name, rng.random_range(0..4).to_string(), small),
        _ => Request::Restock(rng.random_range(0..3), rng.random_range(1..6)),
    }
}

impl Model {
    fn check(&mut self, answers: &[(Request, String)], seen: &mut HashMap<String, u32>) {
        // This is a lower bound on the stock at any moment of the round.
        let mut least = self.available;
        let known_before: Vec<String> = self.out.keys().cloned().collect();
        for (request, _) in answers
            .iter()
            .filter(|(request, gist)| gist == "201" || matches!(request, Request::Restock(..)))
        {
            match request {
                Request::Restock(sku, n) => self.available[*sku] += n,
                Request::Deduct(name, units) | Request::Return(name, _, units) => {
                    let sign = if matches!(request, Request::Deduct(..)) { 1 } else { -1 };
                    assert_eq!(
                        self.done.insert(request.path(), *units),
                        None,
                        "{request:?} happened twice"
                    );
                    add(self.out.entry(name.clone()).or_default(), *units, sign);
                    add(&mut self.available, *units, -sign);
                    add(&mut least, *units, -sign.max(0));
                }
            }
        }
        assert!(
            self.out.values().chain([&self.available]).flatten().all(|n| *n >= 0),
            "{answers:?}"
        );
        for (request, gist) in answers {
            let code = gist.split(' ').nth(1).unwrap_or(gist);
            *seen.entry(code.to_owned()).or_default() += 1;
            let is_explained = match (request, code, self.done.get(&request.path())) {
                (Request::Restock(..), code, _) => code == "200",
                (Request::Deduct(_, units) | Request::Return(.., units), "200" | "201", first) => {
                    first == Some(units)
                }
                (
                    Request::Deduct(_, units) | Request::Return(.., units),
                    "conflict",
                    Some(first),
                ) => first != units,
                (Request::Deduct(name, units), "sold_out", _) => {
                    !known_before.contains(name) && exceeds(*units, least)
                }
                (Request::Return(name, ..), "not_found", _) => !known_before.contains(name),
                (Request::Return(name, _, units), "exceeds_original", _) => {
                    exceeds(*units, self.out[name])
                }
                _ => false,
            };
            assert!(is_explained, "{request:?} was answered {gist}");
        }
    }
}

impl Request {
    fn path(&self) -> String {
        match self {
            Self::Deduct(name, _) => name.clone(),
            Self::Return(name, own, _) => format!("{name}/returns/{own}"),
            Self::Restock(..) => String::new(),
        }
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_random_mix_on_two_nodes_matches_the_model() {
    let (app, shop, checkout) = App::with_checkout().await;
    let authorization = [
        checkout.clone(),
        Checkout { client: checkout.client.at(&app.node(0).await.url), ..checkout },
    ];
    for sku in SKUS {
        shop.product(sku, 10).await.expect(201);
    }
    let (mut model, mut rng) =
        (Model { available: [10; 3], ..Model::default() }, StdRng::seed_from_u64(5));
    let (mut earlier, mut seen) = (Vec::new(), HashMap::new());
    for round in 0..40 {
        let first = earlier.len();
        for _ in 0..20 {
            earlier.push(draw(&mut rng, &earlier, round));
        }
        let send = async |(index, request): (usize, &Request)| {
            let answer = match request {
                Request::Restock(sku, n) => shop.restock(SKUS[*sku], *n).await,
                Request::Deduct(_, units) | Request::Return(.., units) => {
                    let lines: Vec<_> =
                        SKUS.into_iter().zip(*units).filter(|(_, n)| *n > 0).collect();
                    authorization[index % 2].deduct(&request.path(), &lines).await
                }
            };
            (request.clone(), answer.gist())
        };
        model.check(&join_all(earlier[first..].iter().enumerate().map(send)).await, &mut seen);
        assert_eq!(join_all(SKUS.map(|sku| shop.available(sku))).await, model.available);
    }
    assert_eq!(seen.len(), 6, "some outcome never came up: {seen:?}");
    app.assert_books_balance().await;
}
