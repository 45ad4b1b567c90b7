use serde_json::{Value, json};

use super::{assert_restored, open};
use crate::shells::{Terminal, on_path};
use crate::support::transcript::{answer, bash, call, entry, turn};
use crate::support::{BINARY, Home, NINE};

/// A home whose aviary sees only its own stand-in agent, which works while the file `busy` exists.
fn home_with_an_agent() -> (Home, String) {
    let mut home = Home::new();
    let name =
        home.path("").file_name().unwrap().to_str().unwrap().replace('.', "agent").to_lowercase();
    // A random name must not match the filter "tw" that a test types.
    let name = name.replace('w', "v");
    home.write_script(
        &format!("bin/{name}"),
        "echo pid $$ up; while read line; do while [ -e ~/busy ]; do :; done; done",
    );
    home.set("CANARY_AGENTS", format!("other,{name}")).set("TERM", "xterm-256color");
    (home, name)
}

/// Starts one in a folder, and gives its pid.
fn start(home: &Home, name: &str, folder: &str) -> (Terminal, String) {
    home.write(&format!("{folder}/keep"), "");
    let mut terminal =
        Terminal::spawn(home.command(home.path("bin").join(name)).current_dir(home.path(folder)));
    let screen = terminal.wait_until("its pid", |screen| screen.ends_with(" up"));
    (terminal, screen.split(' ').nth(1).unwrap().into())
}

fn report(home: &Home, pid: &str, folder: &str, transcript: &str) {
    home.append(folder.replace('/', "-").as_str(), transcript);
    let path = home.path(&folder.replace('/', "-"));
    let payload = json!({"transcript_path": path, "cwd": format!("/{folder}"), "workspace": {"project_dir": "/pit"}, "model": {"display_name": "Example"}});
    let mut statusline = assert_cmd::Command::from_std(home.command(BINARY));
    statusline
        .arg("statusline")
        .env("CLAUDE_PID", pid)
        .write_stdin(payload.to_string())
        .assert()
        .success();
}

fn finished(time: i64) -> String {
    answer(time, &time.to_string(), "done")
        .replace("\"role\"", "\"stop_reason\":\"end_turn\",\"role\"")
}

fn sessions(home: &Home) -> Value {
    serde_json::from_str::<Value>(&home.run(&["aviary", "--json"])).unwrap()["sessions"].take()
}

/// Waits for the end, so that the run has been counted for coverage before the suite finishes.
fn quit(mut aviary: Terminal) {
    aviary.send("q");
    aviary.wait_until("the end", |screen| screen.ends_with("ended 0"));
}

fn selected(screen: &str) -> &str {
    screen.lines().find(|row| row.starts_with("> ")).unwrap_or_default()
}

#[test]
fn a_claude_sessions_state_comes_from_its_transcript_and_an_ended_one_leaves() {
    let (mut home, name) = home_with_an_agent();
    let (agent, pid) = start(&home, &name, "pit");
    home.now += 60;
    for (entries, state, guessed) in [
        (String::new(), "idle", false),
        (turn(NINE, "a"), "working", false),
        (bash(NINE + 1, "b", "rm -r build"), "waiting", true),
        (call(NINE + 2, "c", "AskUserQuestion", json!({})), "waiting", false),
        (entry(NINE + 3, "d", "user", json!("[Request interrupted by user]")), "idle", false),
        (turn(NINE + 4, "e") + &finished(NINE + 5), "waiting", false),
    ] {
        report(&home, &pid, "pit/api", &entries);
        let session = &sessions(&home)[0];
        assert_eq!(
            (&session["state"], &session["guessed"]),
            (&json!(state), &json!(guessed)),
            "{entries}"
        );
    }
    let table = home.run(&["aviary", "--once"]);
    let cells: Vec<_> = table.lines().nth(1).unwrap().split_whitespace().collect();
    assert_eq!(
        [cells[0], cells[3], cells[5], cells[6], cells[7]],
        ["WAITING", "api", "Example", "2", "0"],
        "{table}"
    );

    home.sh(&format!("kill -STOP {pid}"));
    assert!(home.run(&["aviary", "--once"]).contains("\nstopped "));
    drop(agent);
    assert_eq!(sessions(&home), json!([]));
}

#[test]
fn another_agent_is_guessed_to_work_and_then_to_wait_with_a_bell_only_if_asked() {
    let (home, name) = home_with_an_agent();
    let (mut agent, _) = start(&home, &name, "pit");
    let mut aviaries = [open(&home, "aviary"), open(&home, "aviary --bell")];
    let mut all_show = |text: &str| {
        aviaries.iter_mut().for_each(|it| drop(it.wait_until(text, |screen| screen.contains(text))))
    };
    all_show("idle?");
    home.write("busy", "");
    agent.send("go\n");
    all_show("working?");
    std::fs::remove_file(home.path("busy")).unwrap();
    all_show("WAITING?");
    assert_eq!(
        aviaries.each_ref().map(|it| it.everything_written().contains('\x07')),
        [false, true]
    );
    aviaries.into_iter().for_each(quit);
}

#[test]
fn every_key_does_its_job_and_a_dismissal_reaches_another_aviary() {
    let (home, name) = home_with_an_agent();
    let agents = ["one", "two", "three"].map(|folder| start(&home, &name, folder));
    for (ago, ((_, pid), folder)) in
        (1..4).rev().zip(agents.iter().zip(["w/one", "w/two", "w/three"]))
    {
        report(&home, pid, folder, &finished(NINE - ago));
    }
    let (mut other, mut terminal) = (open(&home, "aviary"), open(&home, "aviary"));
    let mut press = |keys: &str, holds: &dyn Fn(&str) -> bool| {
        terminal.send(keys);
        terminal.wait_until(&format!("the effect of {keys:?}"), holds);
    };
    press("", &|screen| screen.contains("3 waiting") && selected(screen).contains(" one "));
    for (keys, folder) in
        [("j", " two "), ("\x1b[B", " three "), ("\x1b[A", " two "), ("k", " one ")]
    {
        press(keys, &|screen| selected(screen).contains(folder));
    }
    press("x?", &|screen| screen.contains("this help"));
    press("j", &|screen| selected(screen).contains(" one "));
    press("/TWx", &|screen| screen.contains("No session matches"));
    press("\x7f\r", &|screen| selected(screen).contains(" two ") && !screen.contains(" one "));
    press("\r", &|screen| screen.contains(" is on ") && screen.ends_with(", in /w/two"));
    press("c", &|screen| selected(screen).starts_with("> idle"));
    press("\x1b", &|screen| screen.contains("2 waiting"));
    other.wait_until("the dismissal", |screen| screen.contains("2 waiting"));
    press("C", &|screen| screen.contains("0 waiting"));
    report(&home, &agents[0].1, "w/one", &finished(NINE));
    press("", &|screen| screen.contains("1 waiting"));
    press("q", &|screen| screen.ends_with("ended 0"));
    other.send("\x03");
    assert_restored(&home, &mut other);
    assert!(!home.journal().contains("presence"));
}

#[test]
fn enter_jumps_to_the_sessions_pane_in_real_tmux() {
    let (home, name) = home_with_an_agent();
    home.write(".tmux.conf", "set -g exit-unattached on\nset -g status off\n");
    let mut tmux = home.command(on_path("tmux"));
    tmux.args([
        "-u",
        "-S",
        home.path("socket").to_str().unwrap(),
        "new",
        &name,
        ";",
        "new-window",
        "sh",
        "-c",
        "$0 aviary; echo ended $?; read wait",
        BINARY,
    ]);
    let mut terminal = Terminal::spawn(&tmux);
    terminal.wait_until("the session", |screen| selected(screen).contains(&name));
    terminal.send("\r");
    terminal.wait_until("its pane", |screen| screen.starts_with("pid "));
    terminal.send("\x02n");
    terminal.wait_until("the aviary again", |screen| selected(screen).contains(&name));
    quit(terminal);
}

#[test]
fn enter_says_how_to_attach_to_a_tmux_that_has_no_client() {
    let (mut home, name) = home_with_an_agent();
    let sockets = home.path("");
    home.set("TMUX_TMPDIR", sockets.display());
    // The server ends with the test's home.
    home.sh(&format!("tmux new -d 'while [ -e ~/bin ]; do sleep 0.1; done; tmux kill-server' ';' new-window -d {name}"));
    let mut terminal = open(&home, "aviary");
    terminal.wait_until("the session", |screen| selected(screen).contains(&name));
    terminal.send("\r");
    terminal.wait_until("the advice", |screen| screen.ends_with("no client: tmux attach -t %1"));
    home.sh("tmux display -p '#{pane_id}' > active; tmux kill-server");
    assert_eq!(home.read("active"), "%1\n");
    quit(terminal);
}

#[test]
fn a_sessions_branch_is_read_from_its_repository_or_worktree() {
    let (home, name) = home_with_an_agent();
    let _agent = start(&home, &name, "pit/deep");
    assert_eq!(sessions(&home)[0]["branch"], Value::Null);
    home.write("pit/.git/HEAD", "ref: refs/heads/fix/login\n");
    assert!(home.run(&["aviary", "--once"]).contains(" fix/login "));
    home.write("pit/deep/.git", "gitdir: ../.git/worktrees/deep\n");
    for (head, branch) in
        [("0123456789abcdef", json!("0123456")), ("ref: refs/heads/.invalid", Value::Null)]
    {
        home.write("pit/.git/worktrees/deep/HEAD", head);
        assert_eq!(sessions(&home)[0]["branch"], branch);
    }
}

#[test]
fn enter_raises_the_vs_code_window_that_a_session_runs_in() {
    let (home, name) = home_with_an_agent();
    home.write_script("bin/code", "echo \"$1\" > ~/raised");
    // A shell that bears the editor's name stands in for it.
    home.link("app/code", on_path("bash"));
    let script = format!("exec -a code bash -c '{name}; :' 'Code Helper'");
    let mut editor = Terminal::spawn(home.command(home.path("app/code")).args(["-c", &script]));
    let pid = editor
        .wait_until("its pid", |screen| screen.ends_with(" up"))
        .split(' ')
        .nth(1)
        .unwrap()
        .to_owned();
    report(&home, &pid, "pit/api", &finished(NINE));
    let mut terminal = open(&home, "aviary");
    terminal.wait_until("the session", |screen| screen.contains("1 waiting"));
    terminal.send("\r");
    terminal.wait_until("the visit", |screen| screen.contains("0 waiting"));
    assert_eq!(home.read("raised"), "/pit\n");
    quit(terminal);
}
