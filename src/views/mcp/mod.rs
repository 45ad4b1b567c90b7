//! A read-only Model Context Protocol server: JSON-RPC 2.0, one message a line.

mod footer;
mod revision;
mod tools;

use serde_json::{Value, json};

use self::revision::Revision;

pub const MAX_MESSAGE_BYTES: u64 = 1 << 20;
/// Every reply to a batch is held in memory, and each may be far larger than its request.
const MAX_BATCH: usize = 100;
const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;

/// What a tool needs to know.
#[derive(Clone, Copy)]
pub enum Question<'a> {
    /// Today's explanation, or that of the date given.
    Why(Option<&'a str>),
    Weeks,
}

type Ask<'a> = &'a dyn Fn(Question) -> anyhow::Result<Value>;
/// Draws the status line for an agent's payload.
type Draw<'a> = &'a dyn Fn(&str) -> String;
/// A JSON-RPC error object.
type Refusal = Value;

#[derive(Clone, Copy)]
pub enum Service<'a> {
    Tools(Ask<'a>),
    Footer(Draw<'a>),
}

/// Answers one line, which holds a message or a batch of them.
///
/// Returns `None` if the line calls for no reply.
pub fn reply(line: &[u8], service: Service) -> Option<Value> {
    if line.trim_ascii().is_empty() {
        return None;
    }
    match serde_json::from_slice(line) {
        Err(cause) => Some(error(None, refusal(PARSE_ERROR, cause))),
        Ok(Value::Array(batch)) if batch.len() > MAX_BATCH => Some(error(
            None,
            refusal(INVALID_REQUEST, format!("a batch may hold at most {MAX_BATCH} messages")),
        )),
        Ok(Value::Array(batch)) if !batch.is_empty() => {
            let replies: Vec<Value> =
                batch.iter().filter_map(|message| answer(message, service)).collect();
            if replies.is_empty() { None } else { Some(replies.into()) }
        }
        Ok(message) => answer(&message, service),
    }
}

pub fn too_long() -> Value {
    error(None, refusal(INVALID_REQUEST, "a message may be at most 1 MiB"))
}

fn answer(message: &Value, service: Service) -> Option<Value> {
    let id = message.get("id");
    let usable_id = id.filter(|id| id.is_string() || id.is_number());
    let is_response = message.get("result").or(message.get("error")).is_some();
    let method = if message["jsonrpc"] == "2.0" { message["method"].as_str() } else { None };
    match (method, usable_id) {
        (Some(method), Some(id)) => Some(match result(method, &message["params"], service) {
            Ok(result) => json!({"jsonrpc": "2.0", "id": id, "result": result}),
            Err(refusal) => error(Some(id), refusal),
        }),
        // Neither a notification nor a response is ever answered.
        (Some(_), None) if id.is_none() => None,
        (None, _) if is_response => None,
        _ => Some(error(usable_id, refusal(INVALID_REQUEST, "not a JSON-RPC 2.0 request"))),
    }
}

fn result(method: &str, params: &Value, service: Service) -> Result<Value, Refusal> {
    let revision = Revision::of(method, params)?;
    let result = match (method, service) {
        ("initialize", _) => revision::initialize(params, service.capabilities()),
        ("server/discover", _) => Ok(revision::discover(service.capabilities())),
        ("ping", _) if revision == Revision::WithHandshake => Ok(json!({})),
        ("tools/list", Service::Tools(_)) => Ok(tools::list()),
        ("tools/call", Service::Tools(ask)) => {
            tools::call(params, ask).map_err(|message| refusal(INVALID_PARAMS, message))
        }
        ("tools/list", Service::Footer(_)) => Ok(footer::list()),
        ("resources/list", Service::Footer(_)) => Ok(json!({"resources": []})),
        ("resources/read", Service::Footer(draw)) => Ok(footer::read(params, draw)),
        _ => Err(refusal(METHOD_NOT_FOUND, format!("unknown method {method}"))),
    }?;
    Ok(revision.complete(method, result))
}

impl Service<'_> {
    fn capabilities(self) -> Value {
        match self {
            Self::Tools(_) => json!({"tools": {}}),
            Self::Footer(_) => json!({"tools": {}, "resources": {}}),
        }
    }
}

fn refusal(code: i32, message: impl ToString) -> Refusal {
    json!({"code": code, "message": message.to_string()})
}

/// Makes an error response. MCP never lets an id be null, so one that is not known is left out.
fn error(id: Option<&Value>, refusal: Refusal) -> Value {
    match id {
        Some(id) => json!({"jsonrpc": "2.0", "id": id, "error": refusal}),
        None => json!({"jsonrpc": "2.0", "error": refusal}),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn every_request_gets_one_result_or_one_error_under_its_own_id(
            id: i64,
            method in "initialize|ping|tools/(list|call)|[a-z]{0,3}",
            params in r#"null|7|\[\]|\{"name":"(get_days|get_changes|x)","arguments":(null|1|\{"day":(7|"a")\})\}"#,
            cut in 0..40usize,
        ) {
            let line = format!(r#"{{"jsonrpc":"2.0","id":{id},"method":"{method}","params":{params}}}"#);
            let [whole, torn] = [&line[..], &line[..=cut]].map(|it| reply(it.as_bytes(), Service::Tools(&|_| anyhow::bail!("no state"))).unwrap());
            prop_assert!(whole["id"] == id && whole["result"].is_null() != whole["error"].is_null());
            prop_assert_eq!(&torn["error"]["code"], PARSE_ERROR);
        }
    }
}
