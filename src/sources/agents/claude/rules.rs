//! What one transcript entry says about the person. docs/claude-code.md lists the rules.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::entry::{Block, Content, Entry};
use crate::fatigue::Act;
use crate::hash::hash;
use crate::sources::agents::Doing;
use crate::sources::agents::json::{Text, lenient, object};
use crate::sources::agents::record::{Edit, Parsed, Record, Signal, Signals};

const REFUSED: &str = "The user doesn't want to";
const INTERRUPTED: &str = "[Request interrupted by user";
const PLAN_ACCEPTED: &str = "Implement the following plan:";
pub const NOT_TYPED: &[&str] = &[
    "<bash-stdout>",
    "<bash-stderr>",
    "<local-command-",
    "<task-notification>",
    "<system-reminder>",
    "<ide_",
    "Caveat:",
    "Operation stopped by hook:",
    "Stop hook feedback:",
    "<teammate-message",
    "<scheduled-task",
    "I hit my usage limit while",
];

/// A line that fails this has no signals, so about a third of a transcript need not be parsed.
pub fn may_have_signals(line: &[u8]) -> bool {
    static WORDS: LazyLock<[Finder; 4]> = LazyLock::new(|| {
        ["\"user\"", "\"assistant\"", "queued_command", "compact_boundary"].map(Finder::new)
    });
    WORDS.iter().any(|word| word.find(line).is_some())
}

pub fn record(json: &str) -> Parsed {
    match object::<Entry>(json) {
        Some(entry) if entry.is_sidechain == Some(true) => Parsed::Irrelevant,
        Some(entry) => Parsed::Record(Record {
            time: entry.time(),
            id: entry.uuid.as_ref().map(|uuid| hash(&[uuid])),
            is_an_answer: *entry.kind == *b"assistant",
            signals: signals(&entry),
            stop: stop(&entry),
        }),
        None if is_of_an_unknown_type(json) => Parsed::Irrelevant,
        None => Parsed::Unreadable,
    }
}

/// An entry of a type that means nothing here may use familiar names for other shapes.
fn is_of_an_unknown_type(line: &str) -> bool {
    #[derive(Deserialize)]
    struct Head<'a> {
        #[serde(borrow, default, rename = "type")]
        kind: Text<'a>,
    }
    object::<Head>(line)
        .is_some_and(|head| !matches!(&*head.kind, b"user" | b"assistant" | b"attachment"))
}

fn stop(entry: &Entry) -> Option<Doing> {
    let asks =
        |block: &Block| matches!(block.name.as_deref(), Some(b"AskUserQuestion" | b"ExitPlanMode"));
    let mut texts = entry.blocks().iter().filter_map(|block| block.text.as_ref());
    let stop_reason = entry.message.as_ref().and_then(|it| it.stop_reason.as_deref());
    match (&*entry.kind, entry.subtype.as_deref()) {
        (b"system", Some(b"turn_duration")) => Some(Doing::Waiting),
        (b"system", Some(b"local_command")) => Some(Doing::Nothing),
        _ if texts.any(|text| text.starts_with_any(&["<local-command-std"])) => {
            Some(Doing::Nothing)
        }
        _ if entry.blocks().iter().any(asks) || stop_reason == Some(b"end_turn") => {
            Some(Doing::Waiting)
        }
        _ => None,
    }
}

pub fn signals(entry: &Entry) -> Signals {
    match &*entry.kind {
        b"assistant" => {
            let calls =
                blocks_of(entry, "tool_use").filter_map(|(at, it)| Some((at, call(it, entry)?)));
            [(0, Signal::Act(Act::Work))].into_iter().chain(calls).collect()
        }
        b"user" => {
            let results = blocks_of(entry, "tool_result")
                .map(|(at, it)| (at, Signal::Act(result(it, entry))));
            // The index past the last block keeps the whole entry's turn apart from a block's.
            results.chain(typed(entry).into_iter().map(|it| (entry.blocks().len(), it))).collect()
        }
        b"attachment" => queued(entry).into_iter().map(|signal| (0, signal)).collect(),
        b"system" if entry.subtype.as_deref() == Some(b"compact_boundary") => {
            vec![(0, Signal::Compaction)]
        }
        _ => Vec::new(),
    }
}

fn blocks_of<'a>(entry: &'a Entry, kind: &str) -> impl Iterator<Item = (usize, &'a Block<'a>)> {
    entry.blocks().iter().enumerate().filter(move |(_, block)| *block.kind == *kind.as_bytes())
}

fn call(block: &Block, entry: &Entry) -> Option<Signal> {
    #[derive(Deserialize)]
    struct BashInput<'a> {
        #[serde(borrow)]
        command: Text<'a>,
    }
    match block.name.as_deref()? {
        b"Edit" | b"Write" | b"MultiEdit" | b"NotebookEdit" => {
            Some(Signal::Edited(edit(block, entry)))
        }
        b"Bash" => lenient::<BashInput>(block.input).map(|input| Signal::ran(&input.command)),
        _ => None,
    }
}

fn edit(block: &Block, entry: &Entry) -> Option<Edit> {
    #[derive(Deserialize)]
    struct EditInput<'a> {
        #[serde(borrow, alias = "notebook_path")]
        file_path: Text<'a>,
    }
    let input: EditInput = lenient(block.input)?;
    Edit::of(&input.file_path.to_text(), entry.cwd.as_ref().map(Text::to_text).as_deref())
}

fn result(block: &Block, entry: &Entry) -> Act {
    let content: Content = lenient(block.content).unwrap_or_default();
    let texts = || content.0.iter().filter_map(|block| block.text.as_ref());
    let starts = |prefixes: &[&str]| texts().next().is_some_and(|it| it.starts_with_any(prefixes));
    let holds = |needle: &str| texts().any(|text| text.holds(needle));

    if starts(&[REFUSED, INTERRUPTED]) {
        if starts(&[REFUSED]) && holds("the user said:") { Act::Turn } else { Act::Touch }
    } else if entry.tool_denial_kind.is_some() || starts(&["[Tool call skipped"]) {
        // The call never ran, so nothing failed.
        Act::Work
    } else if block.is_error == Some(true) {
        if holds("Sibling tool call errored") { Act::Work } else { Act::Error }
    } else if starts(&["User has answered", "User has approved"]) || person_decided(entry) {
        Act::Touch
    } else {
        Act::Work
    }
}

fn person_decided(entry: &Entry) -> bool {
    #[derive(Deserialize)]
    struct Decision<'a> {
        #[serde(borrow)]
        source: Text<'a>,
    }
    #[derive(Deserialize)]
    struct Answered {
        answers: Option<IgnoredAny>,
    }
    let may_hold_answers = object_mentioning(entry.tool_use_result, "\"answers\"");
    lenient::<Decision>(entry.permission_decision).is_some_and(|it| it.source.starts_with(b"user"))
        || lenient::<Answered>(may_hold_answers).is_some_and(|it| it.answers.is_some())
}

/// The signals of a user entry's text and images.
fn typed(entry: &Entry) -> Vec<Signal> {
    if entry.is_meta == Some(true)
        || entry.is_compact_summary == Some(true)
        || lenient::<Text>(entry.prompt_source).as_deref() == Some(b"system")
        || is_from_a_machine(entry.origin)
    {
        return Vec::new();
    }
    said(entry.blocks())
}

/// The signals of text and images that were sent in the person's name.
fn said(blocks: &[Block]) -> Vec<Signal> {
    let texts = blocks.iter().filter(|it| *it.kind == *b"text").filter_map(|it| it.text.as_ref());
    let texts: Vec<Text> =
        texts.map(|it| it.after_blocks("<system-reminder>", "</system-reminder>")).collect();
    let any_starts = |prefix: &str| texts.iter().any(|text| text.starts_with_any(&[prefix]));
    let is_typed = |text: &Text| {
        !text.trim_ascii().is_empty()
            && !text.starts_with_any(NOT_TYPED)
            && !text.starts_with_any(&[INTERRUPTED, PLAN_ACCEPTED])
    };

    let mut signals = Vec::new();
    if texts.iter().any(is_typed) || blocks.iter().any(|it| *it.kind == *b"image") {
        signals.push(Signal::Act(Act::Turn));
        signals.extend(memorable(texts.iter().filter(|text| is_typed(text))));
    } else if any_starts(INTERRUPTED) || any_starts(PLAN_ACCEPTED) {
        signals.push(Signal::Act(Act::Touch));
    }
    signals.extend(any_starts(INTERRUPTED).then_some(Signal::Interruption));
    signals
}

/// Slash and `!` commands are long only because of the tags around them.
fn memorable<'a>(texts: impl Iterator<Item = &'a Text<'a>>) -> Option<Signal> {
    let prose = texts.filter(|text| !text.starts_with_any(&["<command-", "<bash-input>"]));
    Signal::prompt(&prose.map(Text::to_text).collect::<String>())
}

/// The signals of a prompt that was typed while the agent worked.
fn queued(entry: &Entry) -> Vec<Signal> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Queued<'a> {
        #[serde(borrow, rename = "type")]
        kind: Text<'a>,
        #[serde(borrow)]
        command_mode: Text<'a>,
        origin: Option<&'a RawValue>,
        prompt: Option<&'a RawValue>,
    }
    let is_typed = |it: &Queued| {
        *it.kind == *b"queued_command"
            && *it.command_mode == *b"prompt"
            && !is_from_a_machine(it.origin)
    };
    let may_be_queued = object_mentioning(entry.attachment, "queued_command");
    let Some(queued) = lenient(may_be_queued).filter(is_typed) else { return Vec::new() };
    let prompt: Content = lenient(queued.prompt).unwrap_or_default();
    said(&prompt.0)
}

/// A field can run to a megabyte, and a search is much quicker than a second parse.
fn object_mentioning<'a>(field: Option<&'a RawValue>, word: &str) -> Option<&'a RawValue> {
    field.filter(|raw| raw.get().starts_with('{') && raw.get().contains(word))
}

/// Older versions write no origin, so its absence means nothing.
fn is_from_a_machine(origin: Option<&RawValue>) -> bool {
    #[derive(Deserialize)]
    struct Origin<'a> {
        #[serde(borrow)]
        kind: Text<'a>,
    }
    lenient::<Origin>(origin).is_some_and(|origin| *origin.kind != *b"human")
}
