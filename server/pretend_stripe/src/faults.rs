//! The ways in which a test can make the stand-in misbehave.

use std::time::Duration;

use tokio::sync::oneshot;

use crate::operation::Operation;

/// What is going wrong at present. By default nothing is.
#[derive(Default)]
pub struct Faults {
    /// Each call waits this long before it takes effect.
    pub delay: Duration,
    /// Each call gets 503 and does nothing. Buyers can still pay.
    pub is_down: bool,
    /// Replaces each account's rate limit, which is 25 in test mode and 100 live.
    pub calls_per_second: Option<usize>,
    /// Each entry breaks the connection of one such call, after the call has taken effect.
    pub lost_answers: Vec<Operation>,
    /// Each entry answers one such call with a 500, which its idempotency key then repeats.
    pub errors: Vec<(Operation, Moment)>,
    /// New refunds stay `pending`, as they do while an account's balance is too low.
    pub are_refunds_pending: bool,
    pub events: Events,
}

/// What becomes of new events.
#[derive(Clone, Copy, Default)]
pub enum Events {
    #[default]
    Sent,
    /// They wait for the test, which may send them in any order and any number of times.
    Held,
    Dropped,
}

/// Whether a fault strikes before a call takes effect, or after.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moment {
    Before,
    After,
}

/// Holds up one call until it is dropped. The call goes on even if its caller has died meanwhile.
pub struct Pause {
    reached: oneshot::Receiver<()>,
    _resume: oneshot::Sender<()>,
}

/// The call's side of a [`Pause`].
pub struct Breakpoint {
    pub place: (Operation, Moment),
    reached: oneshot::Sender<()>,
    resume: oneshot::Receiver<()>,
}

impl Pause {
    /// Waits until a call is held up. It may be awaited once.
    pub async fn reached(&mut self) {
        _ = (&mut self.reached).await;
    }
}

impl Breakpoint {
    pub fn at(operation: Operation, moment: Moment) -> (Self, Pause) {
        let ((tell, told), (resume, resumed)) = (oneshot::channel(), oneshot::channel());
        (
            Self { place: (operation, moment), reached: tell, resume: resumed },
            Pause { reached: told, _resume: resume },
        )
    }

    pub async fn wait(self) {
        _ = self.reached.send(());
        _ = self.resume.await;
    }
}

/// Removes and returns the first item that is wanted.
pub fn take_first<T>(items: &mut Vec<T>, is_wanted: impl Fn(&T) -> bool) -> Option<T> {
    items.iter().position(is_wanted).map(|index| items.remove(index))
}
