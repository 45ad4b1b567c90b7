//! What one line of a rollout says about the person.

use crate::sources::agents::Doing;
use crate::sources::agents::json::Json;
use crate::sources::agents::record::{Call, Parsed, Record, Signal, TOUCH, WORK};

/// What `/stop` leaves.
const TERMINATED: i64 = 143;

pub fn record(line: Json) -> Parsed {
    let (payload, mut stop) = (line.get("payload"), None);
    let (item, source) = (payload.get("item"), payload.get("source"));
    let signals = match (line.get("type").name(), payload.get("type").name()) {
        ("session_meta", _) if source.is("exec") || source.get("subagent").exists() => {
            vec![Signal::Attended(false)]
        }
        ("turn_context", _) => {
            vec![Signal::PersonApproves(matches!(
                payload.get("approvals_reviewer").name(),
                "" | "user"
            ))]
        }
        ("compacted", _) => vec![Signal::Compaction],
        ("event_msg", "item_completed") => of_an_item(item),
        ("event_msg", "turn_aborted") => Signal::interruption(),
        ("event_msg", "task_complete") => {
            stop = Some(Doing::Waiting);
            Vec::new()
        }
        _ => Vec::new(),
    };
    // Only an abort goes by its turn: the lines that set a turn up carry the same id.
    let turn = if payload.get("type").is("turn_aborted") {
        payload.get("turn_id")
    } else {
        Json::default()
    };
    Parsed::Record(
        Record::new(line.get("timestamp").time(), item.get("id").or(turn).hash(), signals)
            .then(stop),
    )
}

fn of_an_item(item: Json) -> Vec<Signal> {
    let status = item.get("status").name();
    match item.get("type").name() {
        "UserMessage" => Signal::turn(
            &item.get("content").items().filter_map(|it| it.get("text").text()).collect::<String>(),
        ),
        "CommandExecution" if item.get("source").is("user_shell") => Signal::turn(""),
        "CommandExecution" | "FileChange" if status == "declined" => vec![TOUCH],
        "CommandExecution" if item.get("exit_code").number() == Some(TERMINATED) => vec![TOUCH],
        "CommandExecution" => {
            let what = item.get("command").items().last().and_then(Signal::ran);
            Call { what, has_failed: status == "failed" }.signals()
        }
        "FileChange" => {
            let edits =
                item.get("changes").keys().map(|file| Signal::edited(file, Json::default()));
            [WORK, Signal::WentAhead, Signal::Edited(None)].into_iter().chain(edits).collect()
        }
        "SubAgentActivity" => Vec::new(),
        _ => vec![WORK],
    }
}
