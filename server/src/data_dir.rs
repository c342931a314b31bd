//! The data folder, which holds what Dibs keeps on this machine, such as the secret and the private
//! servers.

use std::{
    fs::{self, DirBuilder, File, TryLockError},
    io::Write,
    os::unix::fs::DirBuilderExt,
    path::{self, Path, PathBuf},
};

use anyhow::{Context, Result};
use dibs_engine::Secret;
use tempfile::NamedTempFile;

pub struct DataDir(PathBuf);

impl DataDir {
    pub fn new(path: &Path) -> Result<Self> {
        Ok(Self(path::absolute(path)?))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn servers(&self) -> PathBuf {
        self.0.join("servers")
    }

    /// Reads the secret, generating it on first use. Only the file's owner can read it.
    pub fn secret(&self) -> Result<String> {
        let path = self.0.join("secret");
        if !path.exists() {
            let draft = self.draft(&Secret::generate())?;
            // If another process got there first, its secret is the one to read.
            _ = draft.persist_noclobber(&path);
            File::open(&self.0)?.sync_all()?;
        }
        let text = fs::read_to_string(&path);
        Ok(text.with_context(|| format!("could not read {}", path.display()))?.trim().to_owned())
    }

    /// Replaces the secret. The previous one is kept as `secret.old`, in case another database
    /// still needs it.
    pub fn replace_secret(&self, secret: &str) -> Result<()> {
        if self.0.join("secret").exists() && self.secret()? != secret {
            self.draft(&self.secret()?)?.persist(self.0.join("secret.old"))?;
        }
        self.draft(secret)?.persist(self.0.join("secret"))?;
        Ok(File::open(&self.0)?.sync_all()?)
    }

    fn draft(&self, secret: &str) -> Result<NamedTempFile> {
        create_private(&self.0)?;
        let mut draft = NamedTempFile::new_in(&self.0)?;
        writeln!(draft, "{secret}")?;
        draft.as_file().sync_all()?;
        Ok(draft)
    }
}

pub fn create_private(folder: &Path) -> Result<()> {
    let created = DirBuilder::new().recursive(true).mode(0o700).create(folder);
    created.with_context(|| format!("could not create {}", folder.display()))
}

/// Locks a file, or returns `None` if another process has the lock. The system releases a lock
/// however its process ends.
pub fn try_lock(path: &Path) -> Result<Option<File>> {
    let file = File::options().create(true).truncate(false).write(true).open(path);
    let file = file.with_context(|| format!("could not open {}", path.display()))?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}
