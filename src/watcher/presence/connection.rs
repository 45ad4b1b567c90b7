//! Asks the first of a desktop's backends that answers, on a thread, so that a stopped one costs only a deadline.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};

use super::{IdleBackend, IdleSource};

const TOO_SLOW: &str = "the desktop did not answer in time";

#[derive(Clone, Copy)]
pub struct Answer {
    pub source: &'static str,
    pub idle: Duration,
}

pub struct Connection {
    questions: Sender<()>,
    answers: Receiver<Result<Answer>>,
    timeout: Duration,
    is_overdue: bool,
}

type OpenSource = (&'static str, Box<dyn IdleSource>);

impl Connection {
    pub fn to(backends: Vec<IdleBackend>, timeout: Duration) -> Self {
        let (questions, asked) = mpsc::channel();
        let (answer, answers) = mpsc::channel();
        // With no thread to be had, no answer comes.
        let _ = std::thread::Builder::new().spawn(move || {
            let mut open = None;
            asked.iter().try_for_each(|()| answer.send(ask_any(&backends, timeout, &mut open)))
        });
        Self { questions, answers, timeout, is_overdue: false }
    }

    pub fn ask(&mut self) -> Result<Answer> {
        // An overdue answer is about another moment, and is thrown away.
        if self.is_overdue {
            let _overdue = self.answers.try_recv().ok().context(TOO_SLOW)?;
        }
        let _ = self.questions.send(());
        let answer = self.answers.recv_timeout(self.timeout);
        self.is_overdue = answer.is_err();
        answer.ok().context(TOO_SLOW)?
    }
}

/// Asks the source that is open, and then each backend in turn. The one that answers is left open.
fn ask_any(
    backends: &[IdleBackend],
    timeout: Duration,
    open: &mut Option<OpenSource>,
) -> Result<Answer> {
    let known = open.take().map(|(name, source)| (name, Ok(source)));
    let fresh = backends.iter().map(|backend| (backend.name(), backend.connect(timeout)));
    let mut faults = Vec::new();
    for (name, source) in known.into_iter().chain(fresh) {
        match source.and_then(|mut source| Ok((source.idle()?, source))) {
            Ok((idle, source)) => {
                *open = Some((name, source));
                return Ok(Answer { source: name, idle });
            }
            Err(error) => faults.push(format!("{name}: {error:#}")),
        }
    }
    ensure!(!faults.is_empty(), "no desktop of this machine is named in the environment");
    Err(anyhow!(faults.join("; ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_overdue_answer_is_waited_for_and_then_thrown_away() {
        let (questions, asked) = mpsc::channel();
        let (answer, answers) = mpsc::channel();
        let mut connection =
            Connection { questions, answers, timeout: Duration::ZERO, is_overdue: false };
        assert!(connection.ask().is_err());
        assert!(connection.ask().is_err());
        assert_eq!(asked.try_iter().count(), 1);

        for seconds in [1, 2] {
            answer.send(Ok(Answer { source: "X11", idle: Duration::from_secs(seconds) })).unwrap();
        }
        assert_eq!(connection.ask().unwrap().idle, Duration::from_secs(2));
    }
}
