//! Runs an experiment's fits in turn on threads of their own, and passes on how they go.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use rayon::{ThreadPoolBuildError, ThreadPoolBuilder};

use crate::engine::fit::Fit;
use crate::engine::run::{Plan, Stop};
use crate::engine::{Posed, Progress, Watcher};

pub(super) enum News {
    Progress(Progress),
    Ended(Posed<Stop>),
}

pub(super) struct Message {
    pub run: usize,
    /// Since the first run began.
    pub time: Duration,
    pub news: News,
}

/// Dropping it cancels the work. Nobody waits for that, and it ends at its next step or block of rows.
pub(super) struct Worker {
    pub messages: Receiver<Message>,
    is_cancelled: Arc<AtomicBool>,
}

struct Messenger {
    run: usize,
    started: Instant,
    messages: Sender<Message>,
    is_cancelled: Arc<AtomicBool>,
}

impl Worker {
    pub fn start(fits: Vec<(Fit, Plan)>) -> Result<Self, ThreadPoolBuildError> {
        let ((sender, messages), is_cancelled) = (mpsc::channel(), Arc::default());
        let mut messenger =
            Messenger { run: 0, started: Instant::now(), messages: sender, is_cancelled: Arc::clone(&is_cancelled) };
        // The pool outlives its handle until the work is done.
        ThreadPoolBuilder::new().build()?.spawn(move || {
            for (fit, plan) in fits {
                let ending = fit.trace(&plan, &messenger).map(|trace| trace.stop);
                let has_failed = ending.is_err();
                messenger.send(News::Ended(ending));
                if has_failed {
                    return;
                }
                messenger.run += 1;
            }
        });
        Ok(Self { messages, is_cancelled })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }
}

impl Messenger {
    fn send(&self, news: News) {
        // It fails only when the screen has gone, and then the work is cancelled too.
        self.messages.send(Message { run: self.run, time: self.started.elapsed(), news }).ok();
    }
}

impl Watcher for Messenger {
    fn report(&self, progress: Progress) {
        self.send(News::Progress(progress));
    }

    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }
}
