//! Stands between one node and MySQL, so that a fault can land exactly on a commit.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
};

use anyhow::Result;
use tokio::{
    io::{self, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream, UnixStream},
    sync::oneshot,
};

/// The first byte of a packet that holds a statement as text.
const QUERY: u8 = 3;
const ERROR: u8 = 0xff;

#[derive(Clone, Copy, PartialEq)]
pub enum Moment {
    /// MySQL has not seen the COMMIT, and does once the catch is dropped.
    BeforeCommit,
    /// MySQL has committed. The node never hears so, and is cut off once the catch is dropped.
    BeforeReply,
}

/// The connection stands still until this is dropped.
pub type Catch = oneshot::Sender<()>;

struct Trap {
    /// One statement of the transaction has all of them.
    words: Vec<String>,
    moment: Moment,
    sprung: oneshot::Sender<Catch>,
}

#[derive(Clone)]
pub struct Proxy {
    pub port: u16,
    trap: Arc<Mutex<Option<Trap>>>,
}

impl Proxy {
    pub async fn start(socket: PathBuf) -> Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let proxy = Self { port: listener.local_addr()?.port(), trap: Arc::default() };
        let serving = proxy.clone();
        tokio::spawn(async move {
            while let Ok((node, _)) = listener.accept().await {
                tokio::spawn(serving.clone().relay(node, socket.clone()));
            }
        });
        Ok(proxy)
    }

    /// Sets the trap at once, and yields when a transaction has walked into it.
    pub fn catch(&self, moment: Moment, words: &[&str]) -> oneshot::Receiver<Catch> {
        let ((sprung, caught), words) = (oneshot::channel(), words.iter().map(|&word| word.into()));
        self.with_trap(|trap| *trap = Some(Trap { words: words.collect(), moment, sprung }));
        caught
    }

    fn with_trap<T>(&self, work: impl FnOnce(&mut Option<Trap>) -> T) -> T {
        work(&mut self.trap.lock().unwrap_or_else(PoisonError::into_inner))
    }

    async fn relay(self, mut node: TcpStream, socket: PathBuf) -> io::Result<()> {
        node.set_nodelay(true)?;
        let mut mysql = UnixStream::connect(socket).await?;
        let ((from_node, mut to_node), (mut from_mysql, mut to_mysql)) =
            (node.split(), mysql.split());
        let (mut from_node, mut is_marked) = (BufReader::new(from_node), false);
        loop {
            let watch = async {
                loop {
                    let packet = read_packet(&mut from_node).await?;
                    match self.spring(&packet, &mut is_marked) {
                        Some(trap) => return io::Result::Ok((trap, packet)),
                        None => to_mysql.write_all(&packet).await?,
                    }
                }
            };
            // The node waits for each reply, so none is under way when it sends its COMMIT.
            let (trap, commit) = tokio::select! {
                sprung = watch => sprung?,
                ended = io::copy(&mut from_mysql, &mut to_node) => return ended.map(drop),
            };
            if trap.moment == Moment::BeforeReply {
                to_mysql.write_all(&commit).await?;
                // Each of its statements gets one reply, unless one fails and ends them.
                for _ in commit[4..].split(|byte| *byte == b';') {
                    if read_packet(&mut from_mysql).await?.get(4) == Some(&ERROR) {
                        break;
                    }
                }
            }
            let (catch, released) = oneshot::channel();
            _ = trap.sprung.send(catch);
            _ = released.await;
            match trap.moment {
                Moment::BeforeCommit => to_mysql.write_all(&commit).await?,
                Moment::BeforeReply => return Ok(()),
            }
        }
    }

    fn spring(&self, packet: &[u8], is_marked: &mut bool) -> Option<Trap> {
        let text = String::from_utf8_lossy(packet[4..].strip_prefix(&[QUERY])?);
        let has_all = |trap: &Trap| {
            text.split(';').any(|one| trap.words.iter().all(|word| one.contains(word)))
        };
        *is_marked |= self.with_trap(|trap| trap.as_ref().is_some_and(has_all));
        let end = text.split(';').find(|statement| matches!(*statement, "COMMIT" | "ROLLBACK"))?;
        let is_due = std::mem::take(is_marked) && end == "COMMIT";
        self.with_trap(|trap| trap.take_if(|it| is_due && !it.sprung.is_closed()))
    }
}

/// With its head: three bytes of length, and a sequence number.
async fn read_packet(from: &mut (impl AsyncReadExt + Unpin)) -> io::Result<Vec<u8>> {
    let head = from.read_u32_le().await?;
    let mut packet = head.to_le_bytes().to_vec();
    packet.resize(4 + (head & 0xff_ffff) as usize, 0);
    from.read_exact(&mut packet[4..]).await.map(|_| packet)
}
