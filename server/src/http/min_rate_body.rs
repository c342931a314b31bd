//! Enforces a minimum transfer rate on request bodies. A timeout between chunks would not do, since
//! a byte now and then would hold a permit for ever.

use std::{
    io,
    pin::Pin,
    task::{Context, Poll, ready},
    time::Duration,
};

use axum::BoxError;
use hyper::body::{Body, Bytes, Frame, Incoming, SizeHint};
use tokio::time::{Instant, Sleep, sleep_until};

/// Each byte extends the deadline by this much, so a body must arrive at 2 kB a second. The
/// deadline is never more than the idle timeout ahead, so time cannot be saved up.
const TIME_A_BYTE: Duration = Duration::from_micros(500);

pub struct MinRateBody {
    body: Incoming,
    idle_timeout: Duration,
    deadline: Instant,
    /// The timer is created only when a read has to wait, which most never do.
    timer: Option<Pin<Box<Sleep>>>,
}

impl MinRateBody {
    pub fn new(body: Incoming, idle_timeout: Duration) -> Self {
        Self { body, idle_timeout, deadline: Instant::now() + idle_timeout, timer: None }
    }
}

impl Body for MinRateBody {
    type Data = Bytes;
    type Error = BoxError;

    fn poll_frame(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, BoxError>>> {
        let Self { body, idle_timeout, deadline, timer } = self.get_mut();
        let Poll::Ready(frame) = Pin::new(body).poll_frame(context) else {
            ready!(
                timer
                    .get_or_insert_with(|| Box::pin(sleep_until(*deadline)))
                    .as_mut()
                    .poll(context)
            );
            return Poll::Ready(Some(Err(io::Error::new(
                io::ErrorKind::TimedOut,
                "it came too slowly",
            )
            .into())));
        };
        let bytes =
            frame.iter().flatten().filter_map(Frame::data_ref).map(Bytes::len).sum::<usize>();
        *deadline = (*deadline + TIME_A_BYTE * bytes as u32).min(Instant::now() + *idle_timeout);
        *timer = None;
        Poll::Ready(frame.map(|frame| frame.map_err(Into::into)))
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}
