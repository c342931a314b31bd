//! Files live in MySQL, so that any node can serve them and one backup holds them. Each 1 MB chunk
//! is a transaction of its own.

use futures_util::{
    StreamExt, TryStreamExt,
    stream::{self, BoxStream},
};
use std::path::Path;
use tempfile::NamedTempFile;
use tokio::{
    fs::File,
    io::{AsyncRead, AsyncReadExt, AsyncWriteExt},
};
use tokio_util::io::ReaderStream;

use crate::{
    Infra, Result,
    db::{Conn, Db},
};

const CHUNK_BYTES: u64 = 1 << 20;
/// MySQL writes a stored file this many times: to its table, and to the binary log.
const COPIES: u64 = 2;
/// The binary log holds each deleted row whole, and Group Replication refuses a transaction of over
/// 150 MB, which a file can exceed.
const CHUNKS_PER_DELETE: u64 = 16;
/// The purpose of a file that is swept away after an hour, and that backups leave out.
pub const TRANSIENT: &str = "transient";
const SWEEP_FILES: usize = 1_000;

/// A file's size, and its content as a stream.
pub struct Download {
    pub bytes: u64,
    pub chunks: BoxStream<'static, Result<Vec<u8>>>,
}

/// Copies a file from disk into MySQL. It is loose, and will be swept away after a day, unless
/// [`keep`] is committed. It is refused if the disk has no room for it.
pub async fn store(infra: &Infra, id: u64, path: &Path) -> Result<()> {
    store_path(infra, id, path, None).await
}

/// Stores a file as [`store`] does, but as a [`TRANSIENT`] one, which needs no [`keep`]. It is for
/// a copy of data that is kept elsewhere.
pub async fn store_transient(infra: &Infra, id: u64, path: &Path, owner: u64) -> Result<()> {
    store_path(infra, id, path, Some(owner)).await
}

async fn store_path(infra: &Infra, id: u64, path: &Path, transient_of: Option<u64>) -> Result<()> {
    let mut file = File::open(path).await?;
    let bytes = file.metadata().await?.len();
    store_from(infra, id, &mut file, bytes, transient_of).await
}

/// Stores a file that is in memory, as [`store`] does one on disk.
pub async fn store_bytes(infra: &Infra, id: u64, mut content: &[u8]) -> Result<()> {
    let bytes = content.len() as u64;
    store_from(infra, id, &mut content, bytes, None).await
}

async fn store_from(
    infra: &Infra,
    id: u64,
    file: &mut (dyn AsyncRead + Send + Unpin),
    bytes: u64,
    transient_of: Option<u64>,
) -> Result<()> {
    let db = &infra.db;
    infra.require_space(bytes * COPIES)?;
    let insert = sqlx::query(
        "INSERT INTO files (id, bytes, owner_id, purpose, loose_since) VALUES (?, ?, ?, ?, UTC_TIMESTAMP(3))",
    );
    let insert =
        insert.bind(id).bind(bytes).bind(transient_of).bind(transient_of.map(|_| TRANSIENT));
    insert.execute(&mut *db.conn().await?).await?;
    for position in 0..bytes.div_ceil(CHUNK_BYTES) {
        // Check before each chunk, since other files may be filling the disk at the same time.
        infra.require_space(CHUNK_BYTES.min(bytes) * COPIES)?;
        let mut chunk = Vec::with_capacity(CHUNK_BYTES as usize);
        (&mut *file).take(CHUNK_BYTES).read_to_end(&mut chunk).await?;
        let insert =
            sqlx::query("INSERT INTO file_chunks (file_id, position, content) VALUES (?, ?, ?)");
        insert.bind(id).bind(position).bind(chunk).execute(&mut *db.conn().await?).await?;
    }
    Ok(())
}

/// Marks a file as in use, so that it is never swept away.
pub async fn keep(conn: &mut Conn, id: u64) -> Result<()> {
    sqlx::query("UPDATE files SET loose_since = NULL, is_released = FALSE WHERE id = ?")
        .bind(id)
        .execute(conn)
        .await?;
    Ok(())
}

/// Marks a file as loose again, to be swept away after a day.
pub async fn release(conn: &mut Conn, id: u64) -> Result<()> {
    sqlx::query("UPDATE files SET loose_since = UTC_TIMESTAMP(3), is_released = TRUE WHERE id = ?")
        .bind(id)
        .execute(conn)
        .await?;
    Ok(())
}

/// Opens a stored file for reading. It holds no connection between chunks, however slowly they are
/// read.
pub async fn open(db: &Db, id: u64) -> Result<Download> {
    let select = sqlx::query_scalar("SELECT bytes FROM files WHERE id = ?");
    let bytes: u64 = select.bind(id).fetch_one(&mut *db.conn().await?).await?;
    let db = db.clone();
    let chunks = stream::iter(0..bytes.div_ceil(CHUNK_BYTES)).then(move |position| {
        let db = db.clone();
        async move {
            let select = sqlx::query_scalar(
                "SELECT content FROM file_chunks WHERE file_id = ? AND position = ?",
            );
            Ok(select.bind(id).bind(position).fetch_one(&mut *db.conn().await?).await?)
        }
    });
    Ok(Download { bytes, chunks: chunks.boxed() })
}

/// Makes a download of an open temporary file, which is gone once it has been read.
pub fn from_disk(file: std::fs::File) -> Result<Download> {
    let bytes = file.metadata()?.len();
    Ok(Download {
        bytes,
        chunks: ReaderStream::new(File::from_std(file)).map_ok(Vec::from).err_into().boxed(),
    })
}

/// Copies a stored file to a temporary file on disk. It is refused if that disk has no room for it.
pub async fn temporary_copy(infra: &Infra, id: u64) -> Result<NamedTempFile> {
    let Download { bytes, mut chunks } = open(&infra.db, id).await?;
    infra.disks.require_temporary(bytes)?;
    let copy = NamedTempFile::new()?;
    let mut file = File::from_std(copy.reopen()?);
    while let Some(chunk) = chunks.try_next().await? {
        file.write_all(&chunk).await?;
    }
    file.flush().await?;
    Ok(copy)
}

/// Deletes the files that have been loose for over a day, or for over an hour if they are transient.
pub async fn sweep(db: &Db) -> Result<()> {
    let mut conn = db.conn().await?;
    loop {
        let select = sqlx::query_scalar(
            "SELECT id FROM files WHERE loose_since < UTC_TIMESTAMP(3) - INTERVAL 1 HOUR \
             AND (purpose = ? OR loose_since < UTC_TIMESTAMP(3) - INTERVAL 1 DAY) LIMIT ?",
        );
        let old: Vec<u64> =
            select.bind(TRANSIENT).bind(SWEEP_FILES as u64).fetch_all(&mut *conn).await?;
        for &id in &old {
            delete(&mut conn, id).await?;
        }
        if old.len() < SWEEP_FILES {
            return Ok(());
        }
    }
}

/// Deletes an owner's transient files before their time.
pub async fn delete_transient(conn: &mut Conn, owner: u64) -> Result<()> {
    let select = sqlx::query_scalar("SELECT id FROM files WHERE owner_id = ? AND purpose = ?");
    let owned: Vec<u64> = select.bind(owner).bind(TRANSIENT).fetch_all(&mut *conn).await?;
    for id in owned {
        delete(conn, id).await?;
    }
    Ok(())
}

/// Deletes a file, a few chunks at a time. Its row goes last, so a second call finishes the work of
/// one that failed.
pub async fn delete(conn: &mut Conn, id: u64) -> Result<()> {
    let chunks = "DELETE FROM file_chunks WHERE file_id = ? ORDER BY position LIMIT ?";
    let some = || sqlx::query(chunks).bind(id).bind(CHUNKS_PER_DELETE);
    while some().execute(&mut *conn).await?.rows_affected() == CHUNKS_PER_DELETE {}
    sqlx::query("DELETE FROM files WHERE id = ?").bind(id).execute(conn).await?;
    Ok(())
}
