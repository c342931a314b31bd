//! Runs a server as a child process.
//!
//! The child inherits a locked file that holds its process id. While that lock is held the child
//! lives, so after a `kill -9` of Dibs the next start can end the orphan, and never a stranger
//! that was given the same id.

use std::{
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use rustix::process::{Pid, Signal, kill_process_group};
use tokio::{
    process::{Child, Command},
    task::JoinHandle,
    time::{Instant, sleep, timeout},
};
use tokio_util::sync::CancellationToken;

use crate::data_dir;

/// A server gets this long to start, since recovery after a crash can be slow.
const START_TIMEOUT: Duration = Duration::from_secs(300);
/// After this, a server that was asked to stop is killed.
const STOP_TIMEOUT: Duration = Duration::from_secs(60);
const ANSWER_TIMEOUT: Duration = Duration::from_secs(15);
const RESTART_PAUSE: Duration = Duration::from_secs(1);
const POLL: Duration = Duration::from_millis(50);
const MAX_LOG_BYTES: u64 = 10 << 20;

#[derive(Clone)]
pub struct Program {
    name: &'static str,
    path: PathBuf,
    folder: PathBuf,
    arguments: Vec<String>,
}

pub struct Running {
    program: Program,
    stopping: CancellationToken,
    has_died: CancellationToken,
    keeper: JoinHandle<()>,
}

impl Program {
    pub fn new(name: &'static str, path: PathBuf, folder: &Path) -> Self {
        Self { name, path, folder: folder.to_owned(), arguments: Vec::new() }
    }

    pub fn with(mut self, arguments: &[&str]) -> Self {
        self.arguments.extend(arguments.iter().map(|argument| (*argument).to_owned()));
        self
    }

    pub async fn run_to_end(&self) -> Result<()> {
        let status = self.spawn(true).await?.wait().await?;
        ensure!(status.success(), self.complaint("could not be set up"));
        Ok(())
    }

    /// Starts the server, and restarts it whenever it dies.
    pub async fn start(self) -> Result<Running> {
        let mut child = self.spawn(false).await?;
        let (stopping, has_died) = (CancellationToken::new(), CancellationToken::new());
        let (program, stop, died) = (self.clone(), stopping.clone(), has_died.clone());
        let keeper = tokio::spawn(async move {
            while stop.run_until_cancelled(child.wait()).await.is_some() {
                died.cancel();
                if stop.run_until_cancelled(sleep(RESTART_PAUSE)).await.is_none() {
                    return;
                }
                tracing::error!("the private {} server died; starting it again", self.name);
                match self.spawn(false).await {
                    Ok(again) => child = again,
                    Err(error) => tracing::error!("{error:#}"),
                }
            }
            signal(child.id(), Signal::TERM);
            if timeout(STOP_TIMEOUT, child.wait()).await.is_err() {
                _ = child.kill().await;
            }
        });
        Ok(Running { program, stopping, has_died, keeper })
    }

    /// Stops any server that an earlier run left behind, and returns the lock that it held.
    pub async fn end_orphan(&self) -> Result<File> {
        let (path, began) = (self.file("lock"), Instant::now());
        let mut sent = None;
        loop {
            if let Some(lock) = data_dir::try_lock(&path)? {
                return Ok(lock);
            }
            ensure!(began.elapsed() < STOP_TIMEOUT * 2, "something still holds {}", path.display());
            let due = if began.elapsed() < STOP_TIMEOUT { Signal::TERM } else { Signal::KILL };
            if sent.replace(due) != Some(due) {
                tracing::info!(
                    "replacing the {} server that an earlier run left behind",
                    self.name
                );
                signal(fs::read_to_string(&path)?.trim().parse().ok(), due);
            }
            sleep(POLL).await;
        }
    }

    async fn spawn(&self, ends_with_us: bool) -> Result<Child> {
        let mut lock = self.end_orphan().await?;
        lock.set_len(0)?;
        let log = File::options().create(true).append(true).open(self.file("log"))?;
        if log.metadata()?.len() > MAX_LOG_BYTES {
            log.set_len(0)?;
        }
        // Unlike the original, a duplicate stays open across exec.
        let _inherited = rustix::io::dup(&lock)?;
        let child = Command::new(&self.path)
            .args(&self.arguments)
            .current_dir(&self.folder)
            .stdin(Stdio::null())
            .stdout(log.try_clone()?)
            .stderr(log)
            // Ctrl-C must reach Dibs alone, which finishes its batches before it stops the servers.
            .process_group(0)
            .kill_on_drop(ends_with_us)
            .spawn()
            .with_context(|| format!("could not run {}", self.path.display()))?;
        writeln!(lock, "{}", child.id().unwrap_or_default())?;
        Ok(child)
    }

    fn file(&self, extension: &str) -> PathBuf {
        self.folder.join(self.name).with_extension(extension)
    }

    fn complaint(&self, what: &str) -> String {
        let (path, name) = (self.file("log"), self.name);
        let log = fs::read_to_string(&path).unwrap_or_default();
        let lines: Vec<&str> = log.lines().collect();
        let tail = lines[lines.len().saturating_sub(8)..].join("\n");
        format!("the private {name} server {what}. The end of {}:\n{tail}", path.display())
    }
}

impl Running {
    pub async fn wait_until(&self, answers: impl AsyncFn() -> bool) -> Result<()> {
        let began = Instant::now();
        while timeout(ANSWER_TIMEOUT, answers()).await != Ok(true) {
            if self.has_died.is_cancelled() || began.elapsed() > START_TIMEOUT {
                bail!(self.program.complaint("did not start"));
            }
            sleep(POLL).await;
        }
        Ok(())
    }

    pub async fn stop(self) {
        self.stopping.cancel();
        _ = self.keeper.await;
    }
}

/// Signals a server's whole process group. Each server leads a group of its own.
fn signal(process: Option<u32>, signal: Signal) {
    if let Some(group) =
        process.filter(|id| *id > 1).and_then(|id| Pid::from_raw(id.try_into().ok()?))
    {
        _ = kill_process_group(group, signal);
    }
}
