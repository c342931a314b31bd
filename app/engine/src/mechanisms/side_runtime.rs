//! A thread with an async runtime of its own.

use std::io;

use tokio::{
    runtime::{Builder, Handle},
    sync::oneshot,
};

/// Its thread ends when this is dropped.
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
