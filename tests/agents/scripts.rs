//! The JavaScript that setup writes, run by node in place of the agent.

use super::kinds;
use crate::shells::on_path;
use crate::support::{BINARY, Home};

const PI: &str = r#"
const handlers = {};
(await import("./script.mjs")).default({ on: (name, handler) => { handlers[name] = handler; } });
const setWidget = (_, rows) => { if (!rows || rows[0].endsWith("1t")) { console.log(rows?.join("|") ?? "blank"); process.exit(); } };
const ctx = { mode: "tui", cwd: "/", sessionManager: { getSessionId: () => "s" }, ui: { setWidget } };
const big = { toolName: "bash", toolCallId: "c", isError: true, content: [{ text: "x".repeat(2e6) + "Command aborted" }] };
const returned = [handlers.tool_result(big, ctx), handlers.input({ source: "interactive" }, ctx), handlers.input(null, null), handlers.session_start({}, ctx)];
if (returned.some((it) => it !== undefined)) console.log("a handler returned something");
setInterval(() => {}, 1000);
"#;

const OPENCODE: &str = r#"
const message = (sessionID, id) => hooks["chat.message"]({ sessionID }, { message: { id }, parts: [{}] });
const client = { session: { prompt: async ({ path, isBad }) => {
  await null;
  return isBad ? { error: "refused" } : message(path.id, `nudge ${Math.random()}`).then(() => "answer");
} } };
const hooks = await (await import("./script.mjs")).Canary({ client, directory: "/" });
if ((await client.session.prompt({ path: { id: "s" } })) !== "answer") console.log("another plugin's call was changed");
await Promise.all([{}, {}, { isBad: true }].map((call) => client.session.prompt({ path: { id: "s" }, ...call })));
await message("s", "typed");
const info = { id: "attached", permission: [{ permission: "question", action: "deny" }] };
await hooks.event({ event: { type: "session.created", properties: { sessionID: info.id, info } } });
await message(info.id, "a script's");
await hooks.event({ event: { type: "message.part.delta", properties: {} } });
await hooks.event({ event: {} });
await hooks.event({ event: { type: "question.replied", properties: { sessionID: "s" } } });
"#;

fn wired(agent: &str, script: &str) -> Home {
    let mut home = Home::new();
    home.on_the_real_clock().link(".local/bin/canary", BINARY);
    home.sh(&format!(".local/bin/canary setup {agent}; cp {script} script.mjs"));
    home
}

fn run(home: &Home, driver: &str) -> String {
    home.write("driver.mjs", driver);
    let output = home.command(on_path("node")).arg("driver.mjs").output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn pis_extension_passes_events_on_in_order_and_shows_the_bird() {
    let home = wired("pi", ".pi/agent/extensions/canary.js");
    // Its two seconds are for people, and a busy machine may need more.
    home.write(
        "script.mjs",
        home.read("script.mjs").replace("PATIENCE_MS = 2000", "PATIENCE_MS = 60000"),
    );
    assert_eq!(
        (run(&home, PI), kinds(&home)),
        ("fresh · 0m · 1t|▗███▖|▐ O ▌>  ♪\n".into(), "touch turn".into())
    );
}

#[test]
fn opencodes_plugin_passes_on_only_what_tells_and_nothing_that_a_program_sent() {
    let home = wired("opencode", ".config/opencode/plugins/canary.js");
    home.write(
        "script.mjs",
        home.read("script.mjs").replace("PATIENCE_MS = 2000", "PATIENCE_MS = 60000"),
    );
    for words in ["'run'", "'--log-level', 'ERROR', 'run', '-c'"] {
        run(&home, &format!("process.argv.push({words});{OPENCODE}"));
    }
    assert_eq!(kinds(&home), "");
    let typed = format!("process.argv.push('--prompt', 'run');{OPENCODE}");
    assert_eq!((run(&home, &typed), kinds(&home)), (String::new(), "turn touch".into()));
}

#[test]
fn a_binary_that_is_gone_fails_or_hangs_shows_nothing_and_harms_nothing() {
    for body in [None, Some("echo trouble >&2; exit 2"), Some("exec sleep 20")] {
        let home = wired("pi", ".pi/agent/extensions/canary.js");
        home.sh("rm .local/bin/canary");
        body.inspect(|body| home.write_script(".local/bin/canary", body));
        assert_eq!(run(&home, PI), "blank\n");
    }
}
