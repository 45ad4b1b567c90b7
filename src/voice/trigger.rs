//! Things that a session or a repository shows, and that the bird may remark on.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trigger {
    SameFile,
    NoTests,
    Uncommitted,
    Compacted,
    RepeatedPrompt,
    Interrupted,
}

/// A trigger that is true now, with its real figure.
#[derive(Clone, Debug, PartialEq)]
pub struct LiveTrigger {
    pub trigger: Trigger,
    pub n: u64,
    pub file: Option<String>,
}

impl Trigger {
    pub const ALL: [Self; 6] = [
        Self::SameFile,
        Self::NoTests,
        Self::Uncommitted,
        Self::Compacted,
        Self::RepeatedPrompt,
        Self::Interrupted,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::SameFile => "same-file",
            Self::NoTests => "no-tests",
            Self::Uncommitted => "uncommitted",
            Self::Compacted => "compacted",
            Self::RepeatedPrompt => "repeated-prompt",
            Self::Interrupted => "interrupted",
        }
    }
}
