//! All that a stand-in knows, behind one lock.

use std::{
    collections::{BTreeMap, HashMap},
    fs, io,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use crate::{
    account::Account,
    delivery::{Message, Sender},
    error::{Error, Result},
    faults::{Breakpoint, Events, Faults},
    operation::Operation,
};

/// How a stand-in is started. The default suits a test.
#[derive(Default)]
pub struct Config {
    /// The origin of another server that serves the payment pages.
    pub pages_origin: Option<String>,
    /// A file in which the accounts outlast a restart.
    pub file: Option<PathBuf>,
}

pub struct Shared {
    /// The address that a payment page's id is appended to.
    pub pages_url: String,
    pub sender: Sender,
    file: Option<PathBuf>,
    state: Mutex<State>,
}

#[derive(Default)]
pub struct State {
    /// Each account is under the mode and the name in its keys, such as `test_abc`.
    pub accounts: BTreeMap<String, Account>,
    pub faults: Faults,
    pub breakpoints: Vec<Breakpoint>,
    pub revoked_keys: Vec<String>,
    pub held: Vec<Message>,
    /// How often each operation has ended with each status.
    pub counts: HashMap<(Operation, u16), usize>,
}

impl Shared {
    pub fn load(file: Option<PathBuf>, pages_url: String) -> io::Result<Self> {
        let accounts = match file.as_ref().filter(|file| file.exists()) {
            Some(file) => serde_json::from_slice(&fs::read(file)?)?,
            None => BTreeMap::new(),
        };
        let state = Mutex::new(State { accounts, ..State::default() });
        Ok(Self { pages_url, sender: Sender::default(), file, state })
    }

    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes a change to the accounts, saves them, and sends the events that the change caused.
    pub fn change<T>(&self, change: impl FnOnce(&mut State) -> Result<T>) -> Result<T> {
        let state = &mut *self.lock();
        let outcome = change(state);
        for message in state.accounts.values_mut().flat_map(|account| account.outbox.drain(..)) {
            match state.faults.events {
                Events::Sent => drop(tokio::spawn(self.sender.clone().deliver(message))),
                Events::Held => state.held.push(message),
                Events::Dropped => {}
            }
        }
        if let Some(file) = &self.file {
            save(&state.accounts, file).map_err(|error| Error::new(500, &error.to_string()))?;
        }
        outcome
    }

    /// Makes a change to the session with this id or address, whichever account has it.
    pub fn change_session<T>(
        &self,
        page: &str,
        change: impl FnOnce(&mut Account, usize) -> Result<T>,
    ) -> Result<T> {
        self.change(|state| {
            let (account, index) = state.find_session(page)?;
            change(account, index)
        })
    }
}

impl State {
    /// Returns the account that a secret key opens. An account is made when it is first used.
    pub fn account(&mut self, key: &str) -> Result<&mut Account> {
        let parts = Vec::from_iter(key.split('_'));
        let is_revoked = self.revoked_keys.iter().any(|revoked| revoked == key);
        match parts[..] {
            ["sk" | "rk", mode @ ("test" | "live"), name, ..] if !is_revoked => {
                let new =
                    || Account { name: name.into(), is_live: mode == "live", ..Account::default() };
                Ok(self.accounts.entry(format!("{mode}_{name}")).or_insert_with(new))
            }
            _ => Err(Error::new(401, "Invalid API Key provided.")),
        }
    }

    /// Returns the account that has the session with this id or address, and the session's index.
    pub fn find_session(&mut self, page: &str) -> Result<(&mut Account, usize)> {
        let id = page.rsplit('/').next().unwrap_or(page);
        for account in self.accounts.values_mut() {
            if let Ok(index) = account.find(id) {
                return Ok((account, index));
            }
        }
        Err(Error::missing(id))
    }
}

fn save(accounts: &BTreeMap<String, Account>, file: &Path) -> io::Result<()> {
    let draft = file.with_extension("new");
    fs::write(&draft, serde_json::to_vec(accounts)?)?;
    fs::rename(draft, file)
}
