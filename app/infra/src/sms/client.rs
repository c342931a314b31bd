//! Sends texts at a set rate, and pauses while the provider takes none.

use std::{
    collections::HashSet,
    path::PathBuf,
    sync::{Mutex, OnceLock, PoisonError},
    time::Duration,
};

use anyhow::{Context, anyhow};
use dibs_domain::{
    refusal::{Code, Reason},
    text_kind::TextKind,
};
use futures_util::future::BoxFuture;
use reqwest::{Client, redirect::Policy};

use super::{
    callback::{Callback, Reply},
    message::{Outcome, Sms, Unclear},
    options::{SmsLimits, SmsOptions},
    provider::Provider,
};
use crate::{
    Result, TestAnswer, folder, http_client::use_ring_for_tls, jobs::Throttle, pace::Pace,
    replaceable::Replaceable,
};

/// This many different texts in a row must fail for no clear cause before the sender counts as the
/// cause.
const TEXTS_TO_BLAME_SENDER: usize = 5;
/// An idle connection is used again only for this long, since routers forget them silently.
const MAX_IDLE: Duration = Duration::from_secs(20);

enum Route {
    Off,
    Folder(PathBuf),
    Provider(Box<Provider>),
}

impl Route {
    fn parse(url: Option<&str>, options: &SmsOptions) -> anyhow::Result<Self> {
        Ok(match url.map(str::trim) {
            None | Some("") => Self::Off,
            Some("file:" | "file://") => Self::Folder(options.folder.clone()),
            Some(url) => Self::Provider(Provider::parse(url, options.callback_url.clone())?.into()),
        })
    }
}

pub struct SmsClient {
    pub limits: SmsLimits,
    options: SmsOptions,
    route: Replaceable<Route>,
    pace: Pace,
    /// The HTTP client is made on first use, since it reads the system's certificates.
    http: OnceLock<Result<Client, String>>,
    /// The texts that have failed for no clear cause since the provider last accepted one.
    unclear: Mutex<HashSet<String>>,
}

impl SmsClient {
    pub fn new(options: &SmsOptions) -> anyhow::Result<Self> {
        let route =
            Route::parse(options.url.as_deref(), options).context("DIBS_SMS_URL cannot be used")?;
        let gap = Duration::try_from_secs_f64(options.per_second.recip())
            .context("DIBS_SMS_RATE must be above 0")?;
        Ok(Self {
            limits: options.limits.clone(),
            options: options.clone(),
            route: Replaceable::new(route),
            pace: Pace::new(gap),
            http: OnceLock::new(),
            unclear: Mutex::default(),
        })
    }

    /// True if the options name a provider, which nothing replaces.
    pub fn is_fixed(&self) -> bool {
        self.options.url.as_deref().is_some_and(|url| !url.trim().is_empty())
    }

    /// Fails if [`Self::configure`] could not use this URL. It connects to nothing.
    pub fn check(&self, url: &str) -> anyhow::Result<()> {
        Route::parse(Some(url), &self.options).map(drop)
    }

    /// Sends later texts by this URL, or with none, by the options. It ends any pause.
    pub fn configure(&self, url: Option<&str>) -> anyhow::Result<()> {
        let url = if self.is_fixed() { self.options.url.as_deref() } else { url };
        self.route.replace(Route::parse(url, &self.options)?);
        self.unclear.lock().unwrap_or_else(PoisonError::into_inner).clear();
        self.pace.resume();
        Ok(())
    }

    /// Returns `twilio`, `aliyun`, `gateway` or `file`, or `None` if texts are not set up.
    pub fn provider_name(&self) -> Option<&'static str> {
        match &*self.route.get() {
            Route::Off => None,
            Route::Folder(_) => Some("file"),
            Route::Provider(provider) => Some(provider.name()),
        }
    }

    /// True if the provider withholds sign-in codes too from a number that has replied STOP.
    pub fn stop_blocks_codes(&self) -> bool {
        matches!(&*self.route.get(), Route::Provider(provider) if provider.stop_blocks_codes())
    }

    pub fn offers(&self, kind: TextKind) -> bool {
        match &*self.route.get() {
            Route::Off => false,
            Route::Folder(_) => true,
            Route::Provider(provider) => provider.offers(kind),
        }
    }

    /// Returns how long one node takes to send this many texts.
    pub fn time_for(&self, texts: u32) -> Duration {
        self.pace.gap.saturating_mul(texts)
    }

    /// Returns how long this node's current pause lasts in all, or `None` if there is none.
    pub fn pause(&self) -> Option<Duration> {
        self.pace.pause()
    }

    /// Sends a text, within the rate but whether or not texts are paused.
    pub async fn send(&self, sms: &Sms) -> Result<Outcome> {
        let route = self.route.get();
        let provider = match &*route {
            Route::Off => return Err(anyhow!("texts are not set up").into()),
            Route::Folder(path) => {
                let name = format!("{}-{}.txt", sms.to, sms.id);
                let content = format!("To: {}\n\n{}\n", sms.to, sms.body);
                return folder::write(path, &name, content.into()).await.map(|()| Outcome::Sent);
            }
            Route::Provider(provider) => provider,
        };
        let http = match self.http() {
            Ok(http) => http,
            Err(why) => return Ok(self.note(sms, Ok(Outcome::Blocked(why.clone())))),
        };
        self.pace.take_turn().await;
        let answer = Box::pin(provider.send(http, sms)).await?;
        Ok(self.note(sms, answer))
    }

    /// Sends a text at once, and returns what the provider said. A failure pauses nothing.
    pub async fn test(&self, sms: &Sms) -> Result<TestAnswer> {
        let route = self.route.get();
        match (&*route, self.http()) {
            (Route::Provider(provider), Ok(http)) => Box::pin(provider.test(http, sms)).await,
            (Route::Provider(_), Err(why)) => Ok(TestAnswer::new(false, why)),
            _ => Err(Code::Conflict.because(Reason::NothingToTest).into()),
        }
    }

    /// Checks a callback's signature, and returns what it asks for a number, if anything.
    pub fn read_callback(&self, callback: &Callback) -> Result<Option<(String, Reply)>, Code> {
        match &*self.route.get() {
            Route::Provider(provider) => provider.read_callback(callback),
            Route::Off | Route::Folder(_) => Err(Code::NotFound),
        }
    }

    /// Settles an unclear answer by those before it, and starts or ends the pause.
    fn note(&self, sms: &Sms, answer: Result<Outcome, Unclear>) -> Outcome {
        let mut unclear = self.unclear.lock().unwrap_or_else(PoisonError::into_inner);
        let outcome = answer.unwrap_or_else(|Unclear(words)| {
            if unclear.len() < TEXTS_TO_BLAME_SENDER {
                unclear.insert(sms.id.clone());
            }
            let is_sender = unclear.len() == TEXTS_TO_BLAME_SENDER;
            if is_sender { Outcome::Blocked(words) } else { Outcome::Deferred(words) }
        });
        match outcome {
            Outcome::Blocked(_) | Outcome::Unconfirmed(_) => self.pace.back_off(),
            Outcome::Sent => {
                unclear.clear();
                self.pace.resume();
            }
            Outcome::Stopped | Outcome::Refused(_) | Outcome::Deferred(_) => {}
        }
        outcome
    }

    fn http(&self) -> &Result<Client, String> {
        self.http.get_or_init(|| {
            use_ring_for_tls();
            // A redirect would carry a text to an address that the operator did not name.
            let client = Client::builder().redirect(Policy::none()).no_proxy().user_agent("Dibs");
            let client =
                client.timeout(self.options.timeout).connect_timeout(self.options.timeout / 2);
            let client = client.pool_idle_timeout(MAX_IDLE).build();
            client.map_err(|error| format!("{:#}", anyhow::Error::from(error)))
        })
    }
}

impl Throttle for SmsClient {
    fn ready(&self) -> BoxFuture<'_, ()> {
        Box::pin(self.pace.ready())
    }
}
