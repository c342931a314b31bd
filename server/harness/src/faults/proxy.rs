//! A TCP proxy sits between one node and MySQL, so that a fault can be timed exactly at a commit.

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

/// A packet's payload starts with this byte (`COM_QUERY`) if it holds SQL text.
const COM_QUERY: u8 = 3;
/// A reply's payload starts with this byte if it reports an error.
const ERR_PACKET: u8 = 0xff;

/// A pause point says on which side of a COMMIT the proxy pauses the connection.
#[derive(Clone, Copy, PartialEq)]
pub enum PausePoint {
    /// MySQL has not received the COMMIT yet. It does once the `PausedCommit` is dropped.
    BeforeCommit,
    /// MySQL has committed, but the node never gets the reply. Its connection is closed once the
    /// `PausedCommit` is dropped.
    BeforeReply,
}

/// This guard keeps the connection paused until it is dropped.
pub type PausedCommit = oneshot::Sender<()>;

/// A breakpoint describes the next transaction to pause at its commit.
struct Breakpoint {
    /// A transaction matches if one of its statements contains all of these strings.
    words: Vec<String>,
    pause_point: PausePoint,
    on_hit: oneshot::Sender<PausedCommit>,
}

#[derive(Clone)]
pub struct Proxy {
    pub port: u16,
    breakpoint: Arc<Mutex<Option<Breakpoint>>>,
}

impl Proxy {
    pub async fn start(socket: PathBuf) -> Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let proxy = Self { port: listener.local_addr()?.port(), breakpoint: Arc::default() };
        let serving = proxy.clone();
        tokio::spawn(async move {
            while let Ok((node, _)) = listener.accept().await {
                tokio::spawn(serving.clone().relay(node, socket.clone()));
            }
        });
        Ok(proxy)
    }

    /// Sets a breakpoint at once. The receiver resolves when a matching transaction is paused.
    pub fn pause_commit(
        &self,
        pause_point: PausePoint,
        words: &[&str],
    ) -> oneshot::Receiver<PausedCommit> {
        let ((on_hit, receiver), words) =
            (oneshot::channel(), words.iter().map(|&word| word.into()));
        self.with_breakpoint(|breakpoint| {
            *breakpoint = Some(Breakpoint { words: words.collect(), pause_point, on_hit })
        });
        receiver
    }

    fn with_breakpoint<T>(&self, work: impl FnOnce(&mut Option<Breakpoint>) -> T) -> T {
        work(&mut self.breakpoint.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Forwards one connection's traffic in both directions, pausing it at a breakpoint.
    async fn relay(self, mut node: TcpStream, socket: PathBuf) -> io::Result<()> {
        node.set_nodelay(true)?;
        let mut mysql = UnixStream::connect(socket).await?;
        let ((from_node, mut to_node), (mut from_mysql, mut to_mysql)) =
            (node.split(), mysql.split());
        let (mut from_node, mut has_matched) = (BufReader::new(from_node), false);
        loop {
            let watch = async {
                loop {
                    let packet = read_packet(&mut from_node).await?;
                    match self.take_if_hit(&packet, &mut has_matched) {
                        Some(breakpoint) => return io::Result::Ok((breakpoint, packet)),
                        None => to_mysql.write_all(&packet).await?,
                    }
                }
            };
            // The node waits for each reply, so no reply is in flight when it sends its COMMIT.
            let (breakpoint, commit) = tokio::select! {
                hit = watch => hit?,
                ended = io::copy(&mut from_mysql, &mut to_node) => return ended.map(drop),
            };
            if breakpoint.pause_point == PausePoint::BeforeReply {
                to_mysql.write_all(&commit).await?;
                // Each statement in the packet gets one reply, up to the first that fails.
                for _ in commit[4..].split(|byte| *byte == b';') {
                    if read_packet(&mut from_mysql).await?.get(4) == Some(&ERR_PACKET) {
                        break;
                    }
                }
            }
            let (guard, released) = oneshot::channel();
            _ = breakpoint.on_hit.send(guard);
            _ = released.await;
            match breakpoint.pause_point {
                PausePoint::BeforeCommit => to_mysql.write_all(&commit).await?,
                PausePoint::BeforeReply => return Ok(()),
            }
        }
    }

    /// Takes the breakpoint if `packet` commits a matching transaction. `has_matched` remembers
    /// between packets whether a statement of the current transaction has matched.
    fn take_if_hit(&self, packet: &[u8], has_matched: &mut bool) -> Option<Breakpoint> {
        let text = String::from_utf8_lossy(packet[4..].strip_prefix(&[COM_QUERY])?);
        let has_all = |breakpoint: &Breakpoint| {
            text.split(';')
                .any(|statement| breakpoint.words.iter().all(|word| statement.contains(word)))
        };
        *has_matched |= self.with_breakpoint(|breakpoint| breakpoint.as_ref().is_some_and(has_all));
        let end = text.split(';').find(|statement| matches!(*statement, "COMMIT" | "ROLLBACK"))?;
        let is_due = std::mem::take(has_matched) && end == "COMMIT";
        self.with_breakpoint(|breakpoint| {
            breakpoint.take_if(|pending| is_due && !pending.on_hit.is_closed())
        })
    }
}

/// Reads one MySQL packet, including its header: three bytes of length and a sequence number.
async fn read_packet(from: &mut (impl AsyncReadExt + Unpin)) -> io::Result<Vec<u8>> {
    let head = from.read_u32_le().await?;
    let mut packet = head.to_le_bytes().to_vec();
    packet.resize(4 + (head & 0xff_ffff) as usize, 0);
    from.read_exact(&mut packet[4..]).await.map(|_| packet)
}
