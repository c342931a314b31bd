//! Runs the demo's seeding on a second engine, whose clock can be turned back, and sets up its
//! card payments.

use dibs_infra::{boxed, clock::Clock};

use super::{options::Options, wiring::Engine};
use crate::ops::demo::{self, Demo};

impl Engine {
    /// Seeds the demo, unless that is done, and says how to sign in to it.
    #[boxed]
    pub async fn seed_demo(&self) -> anyhow::Result<Demo> {
        if !demo::is_seeded(&self.ops).await? {
            let own = &self.node.options;
            // What it caches is dated in the past, so it keeps its Redis entries to itself.
            let redis_prefix = format!("{}demo:", own.redis_prefix);
            let options =
                Options { clock: Clock::settable(), replica: None, redis_prefix, ..own.clone() };
            let past = Self::start(options).await?;
            let outcome = demo::seed(&past.ops, &self.infra.clock).await;
            past.stop().await;
            outcome?;
        }
        Ok(Demo::of(&self.ops))
    }

    /// Has the demo take cards through the stand-in for Stripe at `stand_in_url`. Only its own key
    /// leads there, so any other shop still reaches Stripe.
    #[boxed]
    pub async fn pay_demo_through(
        &self,
        stand_in_url: &str,
        public_url: &str,
    ) -> anyhow::Result<()> {
        self.payments.pretend_at(stand_in_url);
        Ok(demo::connect(&self.ops, &self.payments, public_url).await?)
    }
}
