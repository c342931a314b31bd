//! Reads sign-in codes from the folder to which Dibs writes its mail when it has no mail server.

use std::{
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use tokio::time::sleep;

const POLL: Duration = Duration::from_millis(50);
const TIMEOUT: Duration = Duration::from_secs(120);

/// An inbox is the mail folder of one installation.
pub struct Inbox(PathBuf);

impl Inbox {
    pub fn in_data_folder(folder: &Path) -> Self {
        Self(folder.join("mail"))
    }

    /// Waits for the mail of the code with this id, which must have gone to `address`, and returns
    /// its digits.
    ///
    /// A request that is sent again makes another code, so the address alone does not say which
    /// mail to read. Its file is named after the number with which the code's id begins.
    pub async fn wait_for_code(&self, id: &str, address: &str) -> Result<String> {
        let number = u64::from_str_radix(id.get(..16).context("a code's id is too short")?, 16)?;
        let (file, began) = (self.0.join(format!("code-{number}-1.eml")), Instant::now());
        loop {
            match fs::read_to_string(&file) {
                Err(error) if error.kind() == ErrorKind::NotFound => {
                    ensure!(began.elapsed() < TIMEOUT, "no code came for {address} in {file:?}");
                    sleep(POLL).await;
                }
                mail => return code_in(&mail?, address),
            }
        }
    }
}

/// Returns the run of six digits in the subject of a mail, which must be to `address`.
fn code_in(mail: &str, address: &str) -> Result<String> {
    let header = |name: &str| {
        let value = mail.lines().find_map(|line| line.strip_prefix(name));
        value.map(str::trim).with_context(|| format!("a code's mail has no {name}"))
    };
    let (to, subject) = (header("To:")?, header("Subject:")?);
    ensure!(to.eq_ignore_ascii_case(address), "the code for {address} went to {to}");
    let code = subject.split(|c: char| !c.is_ascii_digit()).find(|digits| digits.len() == 6);
    Ok(code.with_context(|| format!("there is no code in {subject:?}"))?.to_owned())
}
