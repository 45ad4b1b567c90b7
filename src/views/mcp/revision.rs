//! The protocol's revisions. The older ones begin with a handshake, and from 2026-07-28 each request
//! names its own. The server keeps no state for either.

use serde_json::{Value, json};

use super::{INVALID_PARAMS, Refusal, refusal};

const STATELESS: &str = "2026-07-28";
/// The revisions with a handshake, newest first. Nothing that this server uses differs between
/// them.
const WITH_HANDSHAKE: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
const UNSUPPORTED_VERSION: i32 = -32022;
/// The lists change only with the binary.
const LIST_LASTS_MILLISECONDS: u32 = 3_600_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Revision {
    WithHandshake,
    Stateless,
}

impl Revision {
    pub fn of(method: &str, params: &Value) -> Result<Self, Refusal> {
        let [version, capabilities] = ["protocolVersion", "clientCapabilities"]
            .map(|name| &params["_meta"][format!("io.modelcontextprotocol/{name}")]);
        let is_older = version.is_null() || WITH_HANDSHAKE.iter().any(|older| version == older);
        if method == "initialize" || is_older && method != "server/discover" {
            return Ok(Self::WithHandshake);
        }
        match version.as_str() {
            Some(STATELESS) if capabilities.is_object() => Ok(Self::Stateless),
            Some(STATELESS) | None => Err(refusal(
                INVALID_PARAMS,
                "_meta needs the protocol version and the client's capabilities",
            )),
            Some(requested) => {
                let mut refusal = refusal(UNSUPPORTED_VERSION, "unsupported protocol version");
                refusal["data"] = json!({"supported": supported(), "requested": requested});
                Err(refusal)
            }
        }
    }

    /// Adds what this revision wants of every result.
    pub fn complete(self, method: &str, mut result: Value) -> Value {
        if self == Self::WithHandshake {
            return result;
        }
        result["resultType"] = json!("complete");
        result["_meta"] = json!({"io.modelcontextprotocol/serverInfo": server_info()});
        if method == "tools/call" {
            return result;
        }
        if method == "resources/read" {
            result["ttlMs"] = json!(0);
            result["cacheScope"] = json!("private");
        } else {
            result["ttlMs"] = json!(LIST_LASTS_MILLISECONDS);
            result["cacheScope"] = json!("public");
        }
        result
    }
}

pub fn initialize(params: &Value, capabilities: Value) -> Result<Value, Refusal> {
    let wanted = params["protocolVersion"].as_str();
    let wanted = wanted.ok_or(refusal(INVALID_PARAMS, "protocolVersion is missing"))?;
    let version = if WITH_HANDSHAKE.contains(&wanted) { wanted } else { WITH_HANDSHAKE[0] };
    Ok(
        json!({"protocolVersion": version, "capabilities": capabilities, "serverInfo": server_info()}),
    )
}

pub fn discover(capabilities: Value) -> Value {
    json!({"supportedVersions": supported(), "capabilities": capabilities})
}

fn supported() -> Vec<&'static str> {
    [STATELESS].into_iter().chain(WITH_HANDSHAKE).collect()
}

fn server_info() -> Value {
    json!({"name": "canary", "version": env!("CARGO_PKG_VERSION")})
}
