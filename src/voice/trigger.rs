//! Things that a session or a repository shows, and that the bird may remark on.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trigger {
    SameFile,
    NoTests,
    Uncommitted,
    Compacted,
    RepeatedPrompt,
    Interrupted,
    Pointing,
    PullRequest,
    ManyAgents,
    ThirdHour,
    LongWeeks,
    PastStop,
}

/// A trigger that is true now, with its real figure.
#[derive(Clone, Debug, PartialEq)]
pub struct LiveTrigger {
    pub trigger: Trigger,
    pub n: u64,
    pub file: Option<String>,
}

impl Trigger {
    /// The triggers that a corpus must have lines for. The later ones are optional, so that a
    /// corpus written for version 0.1 still passes the linter.
    pub const REQUIRED: &[Self] = Self::ALL.split_at(6).0;
    pub const ALL: [Self; 12] = [
        Self::SameFile,
        Self::NoTests,
        Self::Uncommitted,
        Self::Compacted,
        Self::RepeatedPrompt,
        Self::Interrupted,
        Self::Pointing,
        Self::PullRequest,
        Self::ManyAgents,
        Self::ThirdHour,
        Self::LongWeeks,
        Self::PastStop,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::SameFile => "same-file",
            Self::NoTests => "no-tests",
            Self::Uncommitted => "uncommitted",
            Self::Compacted => "compacted",
            Self::RepeatedPrompt => "repeated-prompt",
            Self::Interrupted => "interrupted",
            Self::Pointing => "pointing",
            Self::PullRequest => "pull-request",
            Self::ManyAgents => "many-agents",
            Self::ThirdHour => "third-hour",
            Self::LongWeeks => "long-weeks",
            Self::PastStop => "past-stop",
        }
    }
}

impl LiveTrigger {
    pub fn counting(trigger: Trigger, n: u64) -> Self {
        Self { trigger, n, file: None }
    }
}
