//! A thread with an async runtime of its own.

use std::io;

use tokio::{
    runtime::{Builder, Handle},
    sync::oneshot,
};

/// A single-threaded runtime, whose thread runs for as long as this value lives.
pub struct SideRuntime {
    pub handle: Handle,
    _alive: oneshot::Sender<()>,
}

impl SideRuntime {
    pub fn start(name: &str) -> io::Result<Self> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let (handle, (alive, dropped)) = (runtime.handle().clone(), oneshot::channel());
        std::thread::Builder::new()
            .name(name.into())
            .spawn(move || _ = runtime.block_on(dropped))?;
        Ok(Self { handle, _alive: alive })
    }
}
