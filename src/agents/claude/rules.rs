//! What one transcript entry says about the person. docs/contributing/agents.md has the rules.

use crate::agents::json::Json;
use crate::agents::transcript_entry::{
    Parsed, Signal, Signals, TOUCH, TURN, TranscriptEntry, WORK,
};
use crate::agents::{Doing, ParserState};
use crate::hours::AgentEventKind;

const REFUSED: &str = "The user doesn't want to";
const INTERRUPTED: &str = "[Request interrupted by user";
const SKIPPED: &str = "[Tool call skipped";
const DECIDED: [&str; 2] = ["User has answered", "User has approved"];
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
    "This session is being continued from a previous conversation",
    "Commands are in the form `/command [args]`",
    "This skill can only be invoked by Claude",
    "<user-prompt-submit-hook>",
    // A usage meter types these every minute, and they send no prompt whoever does.
    "<command-name>/usage<",
    "<command-name>/status<",
];
/// The client answers a command that it does not know with one of these and the command's name.
const UNKNOWN_COMMAND: [&str; 3] =
    ["Unknown skill: ", "Unknown slash command: ", "Unknown command: "];

pub(super) fn parse_entry(entry: Json, _: &mut ParserState) -> Parsed {
    let kind = entry.get("type").name();
    let message = entry.get("message");
    let content = message.get("content");
    let is_malformed = message.exists() && !message.is_object()
        || content.exists() && !content.is_string() && !content.is_array();
    match kind {
        "user" | "assistant" | "attachment" if is_malformed => Parsed::Unreadable,
        _ if entry.get("isSidechain").is_true() => Parsed::Irrelevant,
        _ => Parsed::Entry(TranscriptEntry {
            time: entry.get("timestamp").time(),
            id: entry.get("uuid").hash(),
            is_answer: kind == "assistant",
            signals: signals(entry, content),
            stop: stop(entry, content),
            session: None,
            is_rewritten: false,
        }),
    }
}

fn stop(entry: Json, content: Json) -> Option<Doing> {
    match entry.get("subtype").name() {
        "turn_duration" => Some(Doing::Waiting),
        "local_command" => Some(Doing::Nothing),
        _ if texts(content).any(|text| text.starts_with("<local-command-std")) => {
            Some(Doing::Nothing)
        }
        _ if content.items().any(asks_person)
            || entry.get("message.stop_reason").is("end_turn") =>
        {
            Some(Doing::Waiting)
        }
        _ => None,
    }
}

fn asks_person(block: Json) -> bool {
    matches!(block.get("name").name(), "AskUserQuestion" | "ExitPlanMode")
}

fn signals(entry: Json, content: Json) -> Signals {
    match entry.get("type").name() {
        "assistant" => assistant_signals(entry, content),
        "user" => user_signals(entry, content),
        "attachment" => queued(entry).into_iter().map(|signal| (0, signal)).collect(),
        "system" if entry.get("subtype").is("compact_boundary") => vec![(0, Signal::Compaction)],
        _ => Vec::new(),
    }
}

fn assistant_signals(entry: Json, content: Json) -> Signals {
    let project = entry.get("cwd");
    let mut signals = vec![(0, WORK)];
    for (index, block) in blocks(content, "tool_use") {
        if let Some(signal) = call(block, project) {
            signals.push((index, signal));
        }
    }
    signals
}

fn user_signals(entry: Json, content: Json) -> Signals {
    let verdict = Verdict::of(entry);
    let mut signals = Signals::new();
    for (index, block) in blocks(content, "tool_result") {
        signals.push((index, Signal::Event(result(block, verdict))));
    }
    // The index past the last block keeps the whole entry's turn apart from a block's.
    let past_last = content.items().count().max(1);
    for (_, block) in blocks(content, "tool_result") {
        if !block.get("is_error").is_true()
            && let Some(signal) = texts(block.get("content")).find_map(Signal::shown_in)
        {
            signals.push((past_last, signal));
        }
    }
    signals.extend(typed(entry, content).into_iter().map(|signal| (past_last, signal)));
    signals
}

/// Returns the blocks of one type, each with its index among all the blocks.
fn blocks<'a>(content: Json<'a>, kind: &'a str) -> impl Iterator<Item = (usize, Json<'a>)> {
    content.items().enumerate().filter(move |(_, block)| block.get("type").is(kind))
}

/// Returns the texts in an array of blocks. A string stands for one block of text.
fn texts(content: Json<'_>) -> impl Iterator<Item = Json<'_>> {
    let blocks =
        content.items().filter(|block| block.get("type").is("text")).map(|block| block.get("text"));
    blocks.chain([content]).filter(|text| text.is_string())
}

fn call(block: Json, project: Json) -> Option<Signal> {
    let input = block.get("input");
    match block.get("name").name() {
        "Edit" | "Write" | "MultiEdit" | "NotebookEdit" => {
            Some(Signal::edited(input.get("file_path").or(input.get("notebook_path")), project))
        }
        "Bash" => Signal::ran(input.get("command")),
        _ => None,
    }
}

/// What an entry says of all the results in it.
#[derive(Clone, Copy)]
struct Verdict {
    was_denied: bool,
    was_decided_by_person: bool,
}

impl Verdict {
    fn of(entry: Json) -> Self {
        Self {
            was_denied: entry.get("toolDenialKind").exists(),
            was_decided_by_person: entry.get("permissionDecision.source").starts_with("user")
                || entry.get("toolUseResult.answers").exists(),
        }
    }
}

fn result(block: Json, verdict: Verdict) -> AgentEventKind {
    let content = block.get("content");
    let first = texts(content).next().unwrap_or_default();
    if first.starts_with(REFUSED) {
        if holds(content, "the user said:") { AgentEventKind::Turn } else { AgentEventKind::Touch }
    } else if first.starts_with(INTERRUPTED) {
        AgentEventKind::Touch
    } else if verdict.was_denied || first.starts_with(SKIPPED) {
        // The call never ran, so nothing failed.
        AgentEventKind::Work
    } else if block.get("is_error").is_true() {
        if holds(content, "Sibling tool call errored") {
            AgentEventKind::Work
        } else {
            AgentEventKind::Error
        }
    } else if verdict.was_decided_by_person || DECIDED.iter().any(|start| first.starts_with(start))
    {
        AgentEventKind::Touch
    } else {
        AgentEventKind::Work
    }
}

fn holds(content: Json, words: &str) -> bool {
    texts(content).any(|text| text.holds(words))
}

/// Finds the signals of a user entry's text and images.
fn typed(entry: Json, content: Json) -> Vec<Signal> {
    let is_from_client = entry.get("isMeta").is_true()
        || entry.get("isCompactSummary").is_true()
        || entry.get("promptSource").is("system");
    if is_from_client || is_from_machine(entry) {
        return Vec::new();
    }
    let signals = said(content);
    if signals.contains(&TURN) && is_from_script(entry) {
        return vec![Signal::Attended(false)];
    }
    signals
}

/// Finds the signals of a prompt that was typed while the agent worked.
fn queued(entry: Json) -> Vec<Signal> {
    let attachment = entry.get("attachment");
    let is_from_person = attachment.get("origin.kind").is("human")
        || !is_from_machine(attachment) && !is_from_script(entry);
    let is_prompt =
        attachment.get("type").is("queued_command") && attachment.get("commandMode").is("prompt");
    if is_prompt && is_from_person { said(attachment.get("prompt")) } else { Vec::new() }
}

/// Finds the signals of text and images that were sent in the person's name.
fn said(content: Json) -> Vec<Signal> {
    let texts: Vec<String> = texts(content).filter_map(Json::text).collect();
    let texts: Vec<&str> = texts.iter().map(|text| after_reminders(text)).collect();
    let is_interruption = texts.iter().any(|text| text.starts_with(INTERRUPTED));
    let accepts_plan = texts.iter().any(|text| text.starts_with(PLAN_ACCEPTED));
    let mut typed = texts;
    typed.retain(|text| {
        !text.is_empty()
            && !starts_with_any(text, NOT_TYPED)
            && !is_refusal_of_command(text)
            && !starts_with_any(text, &[INTERRUPTED, PLAN_ACCEPTED])
    });

    let mut signals = Vec::new();
    if !typed.is_empty() || content.items().any(|block| block.get("type").is("image")) {
        // Slash and `!` commands are long only because of the tags around them.
        typed.retain(|text| !starts_with_any(text, &["<command-", "<bash-input>"]));
        signals = Signal::turn(&typed.concat());
    } else if is_interruption || accepts_plan {
        signals.push(TOUCH);
    }
    if is_interruption {
        signals.push(Signal::Interruption);
    }
    signals
}

/// Returns whether the text is the client's refusal and no more. A person may paste one, and ask why.
fn is_refusal_of_command(text: &str) -> bool {
    let name = UNKNOWN_COMMAND.iter().find_map(|start| text.strip_prefix(start));
    name.is_some_and(|name| !name.trim_end().contains(char::is_whitespace))
}

fn starts_with_any(text: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| text.starts_with(prefix))
}

fn after_reminders(text: &str) -> &str {
    let mut rest = text.trim_ascii_start();
    while let Some((_, after)) = rest
        .strip_prefix("<system-reminder>")
        .and_then(|inside| inside.split_once("</system-reminder>"))
    {
        rest = after.trim_ascii_start();
    }
    rest
}

/// Returns whether the entry names an origin that is no person.
/// Older versions write no origin, so its absence means nothing.
fn is_from_machine(entry: Json) -> bool {
    !matches!(entry.get("origin.kind").name(), "" | "human")
}

/// Returns whether a script sent the prompt, as with `claude -p` or the Agent SDK. Editors built on
/// the SDK mark what was typed. Older ones did not, so they are known by their entry point.
fn is_from_script(entry: Json) -> bool {
    let entrypoint = entry.get("entrypoint").name();
    match entry.get("origin.kind").or(entry.get("turnOrigin")).name() {
        "" if matches!(entrypoint, "claude-vscode" | "claude-desktop") => false,
        "" => entrypoint.starts_with("sdk-") || entry.get("promptSource").is("sdk"),
        origin => origin != "human",
    }
}
