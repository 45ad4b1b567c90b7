//! What one transcript entry says about the person. docs/claude-code.md lists the rules.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::entry::{Block, Content, Entry, Text, lenient};
use crate::fatigue::Act;
use crate::hash::hash;

const REFUSED: &str = "The user doesn't want to";
const INTERRUPTED: &str = "[Request interrupted by user";
const PLAN_ACCEPTED: &str = "Implement the following plan:";
const NOT_TYPED: &[&str] = &[
    "<bash-stdout>",
    "<bash-stderr>",
    "<local-command-",
    "<task-notification>",
    "<system-reminder>",
    "<ide_",
    "Caveat:",
    "Operation stopped by hook:",
    "Stop hook feedback:",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Signal {
    Act(Act),
    /// A Bash call, by the hash of its command.
    Ran(u64),
    Edited,
    Interruption,
    Compaction,
}

/// The entry's signals, each with the index of its block.
pub fn signals(entry: &Entry) -> Vec<(usize, Signal)> {
    match &*entry.kind {
        b"assistant" => {
            let calls = blocks_of(entry, "tool_use").filter_map(|(at, it)| Some((at, call(it)?)));
            [(0, Signal::Act(Act::Work))].into_iter().chain(calls).collect()
        }
        b"user" => {
            let results = blocks_of(entry, "tool_result")
                .map(|(at, it)| (at, Signal::Act(result(it, entry))));
            // The index past the last block keeps the whole entry's turn apart from a block's.
            results.chain(typed(entry).into_iter().map(|it| (entry.blocks().len(), it))).collect()
        }
        b"attachment" if is_queued_prompt(entry) => vec![(0, Signal::Act(Act::Turn))],
        b"system" if entry.subtype.as_deref() == Some(b"compact_boundary") => {
            vec![(0, Signal::Compaction)]
        }
        _ => Vec::new(),
    }
}

fn blocks_of<'a>(entry: &'a Entry, kind: &str) -> impl Iterator<Item = (usize, &'a Block<'a>)> {
    entry.blocks().iter().enumerate().filter(move |(_, block)| *block.kind == *kind.as_bytes())
}

fn call(block: &Block) -> Option<Signal> {
    #[derive(Deserialize)]
    struct BashInput<'a> {
        #[serde(borrow)]
        command: Text<'a>,
    }
    match block.name.as_deref()? {
        b"Edit" | b"Write" | b"MultiEdit" | b"NotebookEdit" => Some(Signal::Edited),
        b"Bash" => lenient::<BashInput>(block.input).map(|it| Signal::Ran(hash(&[&it.command]))),
        _ => None,
    }
}

fn result(block: &Block, entry: &Entry) -> Act {
    let content: Content = lenient(block.content).unwrap_or_default();
    let texts = || content.0.iter().filter_map(|block| block.text.as_ref());
    let starts = |prefixes: &[&str]| texts().next().is_some_and(|it| it.starts_with_any(prefixes));
    let holds = |needle: &str| texts().any(|text| text.holds(needle));

    if starts(&[REFUSED]) && holds("the user said:") {
        Act::Turn
    } else if starts(&[REFUSED, INTERRUPTED]) {
        Act::Touch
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
        #[serde(rename = "answers")]
        answers: Option<IgnoredAny>,
    }
    // A result can run to a megabyte, and a search is much quicker than a second parse.
    let may_hold_answers =
        |raw: &&RawValue| raw.get().starts_with('{') && raw.get().contains("\"answers\"");
    lenient::<Decision>(entry.permission_decision).is_some_and(|it| it.source.starts_with(b"user"))
        || lenient::<Answered>(entry.tool_use_result.filter(may_hold_answers))
            .is_some_and(|it| it.answers.is_some())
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
    let texts = || blocks_of(entry, "text").filter_map(|(_, block)| block.text.as_ref());
    let any_starts = |prefix: &str| texts().any(|text| text.starts_with_any(&[prefix]));
    let is_typed = |text: &Text| {
        !text.trim_ascii().is_empty()
            && !text.starts_with_any(NOT_TYPED)
            && !text.starts_with_any(&[INTERRUPTED, PLAN_ACCEPTED])
    };

    let mut signals = Vec::new();
    if texts().any(is_typed) || blocks_of(entry, "image").next().is_some() {
        signals.push(Signal::Act(Act::Turn));
    } else if any_starts(INTERRUPTED) || any_starts(PLAN_ACCEPTED) {
        signals.push(Signal::Act(Act::Touch));
    }
    signals.extend(any_starts(INTERRUPTED).then_some(Signal::Interruption));
    signals
}

fn is_queued_prompt(entry: &Entry) -> bool {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Queued<'a> {
        #[serde(borrow, rename = "type")]
        kind: Text<'a>,
        #[serde(borrow)]
        command_mode: Text<'a>,
        origin: Option<&'a RawValue>,
    }
    lenient::<Queued>(entry.attachment).is_some_and(|it| {
        *it.kind == *b"queued_command"
            && *it.command_mode == *b"prompt"
            && !is_from_a_machine(it.origin)
    })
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

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::Signal::Interruption;
    use super::*;

    const TURN: Signal = Signal::Act(Act::Turn);
    const TOUCH: Signal = Signal::Act(Act::Touch);
    const WORK: Signal = Signal::Act(Act::Work);
    const ERROR: Signal = Signal::Act(Act::Error);

    fn read(entry: &Value) -> Vec<Signal> {
        let line = entry.to_string();
        signals(&serde_json::from_str(&line).unwrap()).into_iter().map(|it| it.1).collect()
    }

    fn user(content: Value, mut fields: Value) -> Vec<Signal> {
        fields["type"] = json!("user");
        fields["message"] = json!({"content": content});
        read(&fields)
    }

    fn tool_result(text: &str, is_error: bool, fields: Value) -> Signal {
        let with =
            |content| json!([{"type": "tool_result", "content": content, "is_error": is_error}]);
        let as_string = user(with(json!(text)), fields.clone());
        assert_eq!(as_string, user(with(json!([{"type": "text", "text": text}])), fields));
        assert_eq!(as_string.len(), 1);
        as_string[0]
    }

    #[test]
    fn a_tool_result_is_read_by_its_text() {
        for (text, is_error, expected) in [
            ("The user doesn't want to go on. To proceed, the user said:\nuse tabs", true, TURN),
            ("The user doesn't want to go on.", true, TOUCH),
            ("[Request interrupted by user for tool use]", true, TOUCH),
            ("<tool_use_error>Sibling tool call errored</tool_use_error>", true, WORK),
            ("Exit code 1", true, ERROR),
            ("User has answered your questions", false, TOUCH),
            ("User has approved your plan", false, TOUCH),
            ("log: The user doesn't want to, \"is_error\":true", false, WORK),
        ] {
            assert_eq!(tool_result(text, is_error, json!({})), expected, "{text}");
        }
    }

    #[test]
    fn a_tool_result_is_a_touch_when_the_entry_shows_that_the_person_decided() {
        for (fields, expected) in [
            (json!({"toolUseResult": {"answers": {"Which?": "left"}}}), TOUCH),
            (json!({"toolUseResult": {"page": {"answers": []}}}), WORK),
            (json!({"toolUseResult": ["answers"]}), WORK),
            (json!({"permissionDecision": {"source": "user_temporary"}}), TOUCH),
            (json!({"permissionDecision": {"source": "config"}}), WORK),
            (json!({"permissionDecision": 7, "origin": "odd"}), WORK),
        ] {
            assert_eq!(tool_result("ok", false, fields.clone()), expected, "{fields}");
        }
        let approved = json!({"permissionDecision": {"source": "user"}});
        assert_eq!(tool_result("Exit code 1", true, approved), ERROR);
    }

    #[test]
    fn typed_text_slash_commands_and_images_are_one_turn() {
        let text = |text| json!({"type": "text", "text": text});
        for content in [
            json!("why is \"<system-reminder>\" in here"),
            json!("<command-name>/compact</command-name>"),
            json!("<bash-input>ls</bash-input>"),
            json!([{"type": "image", "source": {}}]),
            json!([text("<ide_opened_file>a.rs"), text("fix it"), text("please")]),
        ] {
            assert_eq!(user(content.clone(), json!({})), [TURN], "{content}");
        }
        assert_eq!(
            user(json!([{"type": "tool_result"}, text("and then")]), json!({})),
            [WORK, TURN]
        );
    }

    #[test]
    fn what_the_client_writes_in_the_persons_name_is_nothing() {
        for prefix in NOT_TYPED.iter().chain(&[" "]) {
            assert_eq!(user(json!(prefix), json!({})), [], "{prefix}");
        }
        for fields in [
            json!({"isMeta": true}),
            json!({"isCompactSummary": true}),
            json!({"promptSource": "system"}),
            json!({"origin": {"kind": "task-notification"}}),
        ] {
            assert_eq!(user(json!("hello"), fields.clone()), [], "{fields}");
        }
        assert_eq!(
            user(json!("hello"), json!({"isMeta": null, "origin": {"kind": "human"}})),
            [TURN]
        );
    }

    #[test]
    fn an_interruption_and_an_accepted_plan_are_touches() {
        assert_eq!(user(json!("[Request interrupted by user]"), json!({})), [TOUCH, Interruption]);
        assert_eq!(user(json!("Implement the following plan: rest"), json!({})), [TOUCH]);
    }

    #[test]
    fn only_a_queued_prompt_is_a_turn_among_attachments_and_queue_operations() {
        let queued = |mode| {
            read(
                &json!({"type": "attachment", "attachment": {"type": "queued_command", "commandMode": mode}}),
            )
        };
        assert_eq!((queued("prompt"), queued("task-notification")), (vec![TURN], vec![]));
        assert_eq!(read(&json!({"type": "queue-operation", "content": "hello"})), []);
    }
}
