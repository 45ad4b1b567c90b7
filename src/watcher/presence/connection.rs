//! Asks the first of a desktop's backends that answers, on a thread, so that a stopped one costs only a deadline.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{IdleBackend, InFront, Source, TIMEOUT};

const TOO_SLOW: &str = "the desktop did not answer in time";

#[derive(Clone, Copy)]
pub struct Answer {
    pub source: &'static str,
    pub idle: Duration,
}

pub struct Connection {
    questions: Sender<Question>,
    /// This is closed once the thread has dealt with the question that it was too slow for.
    overdue: Option<Receiver<()>>,
    timeout: Duration,
}

/// What to ask, with where to send the answer.
enum Question {
    Idle(Sender<Result<Answer>>),
    Front(Sender<Result<InFront>>),
    Recorders(Sender<Result<Vec<String>>>),
    /// The thread drops this, to show that it has caught up.
    CaughtUp(Sender<()>),
}

type OpenSource = (&'static str, Box<dyn Source>);

impl Connection {
    pub fn to(backends: Vec<IdleBackend>) -> Self {
        let (questions, asked) = mpsc::channel();
        // With no thread to be had, no answer comes.
        let _ = std::thread::Builder::new().spawn(move || answer_each(&asked, &backends));
        Self { questions, overdue: None, timeout: TIMEOUT }
    }

    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    pub fn ask_idle(&mut self) -> Result<Answer> {
        self.ask(Question::Idle)
    }

    /// Asks the backend that gave the last idle time which program is in front.
    pub fn ask_front(&mut self) -> Result<InFront> {
        self.ask(Question::Front)
    }

    /// Asks that backend which programs use a microphone.
    pub fn ask_recorders(&mut self) -> Result<Vec<String>> {
        self.ask(Question::Recorders)
    }

    /// Asks, unless the thread is still busy with an earlier question. A late answer is about
    /// another moment, and goes nowhere.
    fn ask<T>(&mut self, question: fn(Sender<Result<T>>) -> Question) -> Result<T> {
        if let Some(overdue) = &self.overdue
            && overdue.recv_timeout(Duration::ZERO) == Err(RecvTimeoutError::Timeout)
        {
            bail!(TOO_SLOW);
        }
        let (sender, answers) = mpsc::channel();
        let _ = self.questions.send(question(sender));
        if let Ok(answer) = answers.recv_timeout(self.timeout) {
            return answer;
        }
        let (sender, overdue) = mpsc::channel();
        let _ = self.questions.send(Question::CaughtUp(sender));
        self.overdue = Some(overdue);
        bail!(TOO_SLOW)
    }
}

fn answer_each(questions: &Receiver<Question>, backends: &[IdleBackend]) {
    let mut open: Option<OpenSource> = None;
    for question in questions {
        match question {
            Question::Idle(asker) => {
                let _ = asker.send(ask_any(backends, &mut open));
            }
            Question::Front(asker) => {
                let _ = asker.send(source_in(&mut open).and_then(|source| source.front()));
            }
            Question::Recorders(asker) => {
                let _ = asker.send(source_in(&mut open).and_then(|source| source.recorders()));
            }
            Question::CaughtUp(sign) => drop(sign),
        }
    }
}

fn source_in(open: &mut Option<OpenSource>) -> Result<&mut Box<dyn Source>> {
    let (_, source) = open.as_mut().context("the desktop does not answer")?;
    Ok(source)
}

/// Asks the source that is open, and then each backend in turn. The one that answers is left open.
fn ask_any(backends: &[IdleBackend], open: &mut Option<OpenSource>) -> Result<Answer> {
    let known = open.take().map(|(name, source)| (name, Ok(source)));
    let fresh = backends.iter().map(|backend| (backend.name(), backend.connect()));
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
    fn nothing_more_is_asked_until_a_slow_desktop_has_caught_up() {
        let (questions, asked) = mpsc::channel();
        let mut connection = Connection { questions, overdue: None, timeout: Duration::ZERO };
        assert!(connection.ask_idle().is_err());
        assert!(connection.ask_idle().is_err());
        assert_eq!(asked.try_iter().count(), 2, "the question, and the mark behind it");

        connection.timeout = Duration::from_secs(60);
        std::thread::spawn(move || answer_each(&asked, &[]));
        let complaint = connection.ask_idle().err().unwrap().to_string();
        assert!(complaint.starts_with("no desktop"));
    }

    #[test]
    fn a_mark_is_dropped_once_the_questions_before_it_are_answered() {
        let (questions, asked) = mpsc::channel();
        let (front, fronts) = mpsc::channel();
        let (idle, idles) = mpsc::channel();
        let (mark, caught_up) = mpsc::channel();
        let (recorders, _) = mpsc::channel();
        let asked_first =
            [Question::Idle(idle), Question::Front(front), Question::Recorders(recorders)];
        for question in asked_first.into_iter().chain([Question::CaughtUp(mark)]) {
            questions.send(question).unwrap();
        }
        drop(questions);
        answer_each(&asked, &[]);
        assert!(idles.recv().unwrap().is_err() && fronts.recv().unwrap().is_err());
        assert!(caught_up.recv().is_err());
    }
}
