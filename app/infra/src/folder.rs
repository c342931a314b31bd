//! Writes outgoing messages to a folder, when there is nothing to send them through.

use std::{io, path::Path};

use anyhow::Context;

use crate::Result;

/// Writes a whole file or none, for this user alone, since messages hold what signs people in.
pub async fn write(folder: &Path, name: &str, content: Vec<u8>) -> Result<()> {
    let written = write_whole(folder, name, content).await;
    Ok(written.with_context(|| format!("could not write to {}", folder.display()))?)
}

async fn write_whole(folder: &Path, name: &str, content: Vec<u8>) -> io::Result<()> {
    tokio::fs::DirBuilder::new().recursive(true).mode(0o700).create(folder).await?;
    let draft = tempfile::NamedTempFile::new_in(folder)?;
    tokio::fs::write(&draft, content).await?;
    draft.persist(folder.join(name)).map(drop).map_err(|failed| failed.error)
}
