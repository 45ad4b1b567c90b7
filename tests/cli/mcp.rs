//! `canary mcp`, over its standard input and output.

use serde_json::{Value, json};

use crate::support::Home;

fn replies(home: &Home, input: &str) -> Vec<Value> {
    home.feed(&["mcp"], input).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn request(method: &str, params: Value) -> String {
    format!("{}\n", json!({"jsonrpc": "2.0", "id": "a", "method": method, "params": params}))
}

fn result(home: &Home, method: &str, params: Value) -> Value {
    let mut reply = replies(home, &request(method, params)).remove(0);
    assert_eq!((&reply["jsonrpc"], &reply["id"]), (&json!("2.0"), &json!("a")));
    reply["result"].take()
}

#[test]
fn it_agrees_to_a_version_that_it_knows_and_otherwise_offers_its_newest() {
    let version = |wanted| {
        result(&Home::new(), "initialize", json!({"protocolVersion": wanted}))["protocolVersion"]
            .take()
    };
    assert_eq!(["2024-11-05", "1999-01-01"].map(version), ["2024-11-05", "2025-11-25"]);
}

#[test]
fn each_listed_tool_answers_from_the_model_and_writes_nothing() {
    let mut home = Home::new();
    home.write(".canary/history", "20520 10\n");
    home.work(60);
    let before = home.fingerprint_beside_the_cache();
    let call = |name: &Value, arguments| {
        result(&home, "tools/call", json!({"name": name, "arguments": arguments}))
    };
    let tools = result(&home, "tools/list", json!({}))["tools"].take();
    let answers: Vec<_> =
        tools.as_array().unwrap().iter().map(|tool| call(&tool["name"], json!({}))).collect();
    let may_be_null = ["damage", "usual_week_minutes", "last_week_off"];
    for answer in &answers {
        assert_eq!(answer["content"][0]["text"], answer["structuredContent"].to_string());
        let fields = answer["structuredContent"].as_object().unwrap();
        assert!(
            fields.iter().all(|(name, value)| !value.is_null() || may_be_null.contains(&&**name)),
            "{answer}"
        );
    }
    assert_eq!(answers[0]["structuredContent"]["score"], 32);
    assert_eq!(answers[1]["structuredContent"]["changes"][1]["to"], "chirpy");
    let [days, day] = ["days", "day"].map(|field| &answers[2]["structuredContent"][field]);
    let listed: Value = serde_json::from_str(&home.run(&["days", "--json"])).unwrap();
    assert_eq!(json!([days[0], day]), listed["days"]);
    assert_eq!((&days[0]["peak"], &day["longest_stretch_minutes"]), (&json!(10), &json!(60)));
    for day in [json!("2020-01-01"), json!(7)] {
        assert_eq!(call(&json!("get_changes"), json!({"day": day}))["isError"], true);
    }
    assert_eq!(home.fingerprint_beside_the_cache(), before);
}

#[test]
fn a_bad_message_gets_the_protocols_error_or_silence_and_the_server_carries_on() {
    let ping = request("ping", json!({}));
    let padded =
        |bytes: usize| format!("{}{}\n", ping.trim_end(), " ".repeat(bytes + 1 - ping.len()));
    for (input, expected) in [
        ("\r\n".into(), json!([])),
        (r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#.into(), json!([])),
        (r#"[{"jsonrpc":"2.0","id":1,"result":{}}]"#.into(), json!([])),
        ("{".into(), json!([[null, -32700]])),
        ("[]".into(), json!([[null, -32600]])),
        (r#"{"id":3,"method":"ping"}"#.into(), json!([[3, -32600]])),
        (r#"{"jsonrpc":"2.0","id":null,"method":"ping"}"#.into(), json!([[null, -32600]])),
        (request("resources/list", json!({})), json!([["a", -32601]])),
        (request("initialize", json!({})), json!([["a", -32602]])),
        (request("tools/call", json!({"name": "rest"})), json!([["a", -32602]])),
        (
            request("tools/call", json!({"name": "get_days", "arguments": 1})),
            json!([["a", -32602]]),
        ),
        (padded(1 << 20), json!([["a", null]])),
        (padded((1 << 20) + 1), json!([[null, -32600]])),
    ] {
        let mut replies = replies(&Home::new(), &format!("{input}\n[{}]", ping.trim_end()));
        assert_eq!(replies.pop().unwrap(), json!([{"jsonrpc": "2.0", "id": "a", "result": {}}]));
        let found: Value =
            replies.iter().map(|it| json!([it["id"], it["error"]["code"]])).collect();
        assert_eq!(found, expected, "{}", input.trim_end());
    }
}

#[test]
fn a_batch_past_the_limit_gets_one_error() {
    let batch = |size| format!("[{}]\n", vec![request("ping", json!({})).trim(); size].join(","));
    let replies = replies(&Home::new(), &(batch(101) + &batch(100)));
    assert_eq!(replies[0]["error"]["message"], "a batch may hold at most 100 messages");
    assert_eq!(replies[1].as_array().unwrap().len(), 100);
}

fn stateless(version: &str, mut params: Value) -> Value {
    params["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": version,
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    params
}

#[test]
fn a_request_of_2026_needs_no_handshake_and_its_result_says_how_long_it_holds() {
    let home = Home::new();
    let server = json!({"name": "canary", "version": env!("CARGO_PKG_VERSION")});
    assert_eq!(
        result(&home, "server/discover", stateless("2026-07-28", json!({}))),
        json!({
            "resultType": "complete",
            "supportedVersions": ["2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"],
            "capabilities": {"tools": {}},
            "_meta": {"io.modelcontextprotocol/serverInfo": server},
            "ttlMs": 3_600_000,
            "cacheScope": "public",
        })
    );
    let hints = |args: &[&str], version, method| {
        let params = stateless(version, json!({"name": "get_state"}));
        let reply: Value = serde_json::from_str(&home.feed(args, request(method, params))).unwrap();
        json!(["resultType", "ttlMs", "cacheScope"].map(|name| &reply["result"][name]))
    };
    assert_eq!(
        hints(&["mcp"], "2026-07-28", "tools/list"),
        json!(["complete", 3_600_000, "public"])
    );
    assert_eq!(hints(&["mcp"], "2026-07-28", "tools/call"), json!(["complete", null, null]));
    assert_eq!(
        hints(&["mcp", "--footer"], "2026-07-28", "resources/read"),
        json!(["complete", 0, "private"])
    );
    assert_eq!(hints(&["mcp"], "2025-11-25", "tools/list"), json!([null, null, null]));
}

#[test]
fn a_request_of_an_unknown_revision_or_without_its_fields_is_refused() {
    let error = |method, params| replies(&Home::new(), &request(method, params))[0]["error"].take();
    let unknown = error("tools/list", stateless("2099-01-01", json!({})));
    assert_eq!(
        json!([unknown["code"], unknown["data"]["requested"], unknown["data"]["supported"][0]]),
        json!([-32022, "2099-01-01", "2026-07-28"])
    );
    let no_capabilities =
        json!({"_meta": {"io.modelcontextprotocol/protocolVersion": "2026-07-28"}});
    assert_eq!(error("tools/list", no_capabilities)["code"], -32602);
    assert_eq!(error("server/discover", json!({}))["code"], -32602);
    assert_eq!(error("ping", stateless("2026-07-28", json!({})))["code"], -32601);
}
