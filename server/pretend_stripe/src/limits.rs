//! An account's rate limit and its idempotency keys.

use std::{
    collections::{HashMap, VecDeque},
    time::{Duration, Instant},
};

use serde_json::Value;

use crate::{
    error::{Error, Result},
    params::Params,
};

const MAX_KEY_LENGTH: usize = 255;

/// The status and the body of an answer.
pub type Answer = (u16, Value);
/// The path and the parameters of a request.
pub type Fingerprint = (String, Params);

/// The times of the calls that were let in during the last second.
#[derive(Default)]
pub struct RateLimit(VecDeque<Instant>);

/// Each key's first request, with its answer once there is one.
#[derive(Default)]
pub struct IdempotencyKeys(HashMap<String, (Fingerprint, Option<Answer>)>);

impl RateLimit {
    pub fn admit(&mut self, per_second: usize) -> Result<()> {
        self.0.retain(|call| call.elapsed() < Duration::from_secs(1));
        if self.0.len() >= per_second {
            return Err(Error::new(429, "Too many requests.").code("rate_limit"));
        }
        self.0.push_back(Instant::now());
        Ok(())
    }
}

impl IdempotencyKeys {
    /// Returns the answer to repeat, or else takes the key for this request.
    pub fn begin(&mut self, key: &str, request: Fingerprint) -> Result<Option<Answer>> {
        match self.0.get(key) {
            _ if key.len() > MAX_KEY_LENGTH => Err(Error::idempotency(400, "The key is too long.")),
            Some((first, _)) if *first != request => {
                Err(Error::idempotency(400, "The key was first used with other parameters."))
            }
            Some((_, None)) => {
                Err(Error::idempotency(409, "A request with the key is in progress.")
                    .code("idempotency_key_in_use"))
            }
            Some((_, answer)) => Ok(answer.clone()),
            None => {
                self.0.insert(key.into(), (request, None));
                Ok(None)
            }
        }
    }

    /// Stores the outcome of the request that took the key, unless it failed validation.
    pub fn finish(&mut self, key: &str, outcome: &Result<Value>) {
        let answer = match outcome {
            Err(error) if error.is_about_a_parameter() => {
                self.0.remove(key);
                return;
            }
            Err(error) => (error.status, error.body()),
            Ok(body) => (200, body.clone()),
        };
        if let Some((_, stored)) = self.0.get_mut(key) {
            *stored = Some(answer);
        }
    }
}
