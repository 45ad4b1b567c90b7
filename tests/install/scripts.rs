//! install.sh, uninstall.sh and the release scripts.

use std::fs;
use std::process::Output;

use super::{
    INSTALLED, OLD_CANARY, RELEASES, SETTINGS, both_streams, home_with_releases, stand_in_for_cargo,
};
use crate::shells::{BIRD, Flavour, Shell, Terminal, on_path};
use crate::support::{Home, in_repository};

in_shells!(all: the_bird_appears_and_uninstall_leaves_every_file_as_it_was);

pub fn script(home: &Home, name: &str, args: &[&str]) -> Output {
    home.command("sh").arg(in_repository(name)).args(args).output().unwrap()
}

pub fn succeeds(home: &Home, name: &str, args: &[&str]) -> String {
    let output = script(home, name, args);
    assert!(output.status.success() && output.stderr.is_empty(), "{}", both_streams(&output));
    both_streams(&output)
}

fn assert_a_round_trip_leaves_no_trace(home: &Home, check: impl Fn(&str)) {
    let before = home.everything();
    check(&succeeds(home, "install.sh", &[]));
    succeeds(home, "uninstall.sh", &["--purge"]);
    let after = home.everything();
    assert_eq!(after.keys().collect::<Vec<_>>(), before.keys().collect::<Vec<_>>());
    assert!(after == before);
}

fn the_bird_appears_and_uninstall_leaves_every_file_as_it_was(flavour: Flavour) {
    let mut home = home_with_releases();
    home.set("SHELL", flavour.program().display());
    let settings = r#"{"statusLine": {"type": "command", "command": "printf badge"}}"#;
    home.write(SETTINGS, settings);
    home.write("dotfiles/rc", flavour.plain_prompt());
    // On macOS the installer wires the login file, which here is the same one.
    for rc in [flavour.rc_file(), ".bash_profile"] {
        home.link(rc, home.path("dotfiles/rc"));
    }

    assert!(succeeds(&home, "install.sh", &[]).contains("▐ O ▌>  ⌐ "));
    let wired = home.read("dotfiles/rc");
    succeeds(&home, "install.sh", &[]);
    assert_eq!(home.read("dotfiles/rc"), wired);
    assert!(home.status_line(SETTINGS, "{}").starts_with("badge fresh"));

    let mut shell = Shell::open(home, flavour);
    assert_eq!(shell.output_of("canary score"), "0");
    fs::rename(shell.home.path(INSTALLED), shell.home.path("away")).unwrap();
    assert!(!shell.run(&format!("source ~/{}", flavour.rc_file())).contains(BIRD));
    fs::rename(shell.home.path("away"), shell.home.path(INSTALLED)).unwrap();

    let home = &shell.home;
    succeeds(home, "uninstall.sh", &["--purge"]);
    assert_eq!(
        (home.read("dotfiles/rc"), home.read(SETTINGS)),
        (flavour.plain_prompt(), settings.into())
    );
    assert!(home.path(flavour.rc_file()).is_symlink() && home.fingerprint(".claude").len() == 1);
    assert!(!home.path(".canary").exists() && !home.path(".local/bin").exists());
}

#[test]
fn each_shells_rc_is_found_where_its_owner_keeps_it() {
    let of_bash = if cfg!(target_os = "macos") { ".profile" } else { ".bashrc" };
    for (shell, rc) in
        [("zsh", "my dots/.zshrc"), ("fish", "xdg/fish/config.fish"), ("bash", of_bash)]
    {
        let mut home = home_with_releases();
        let xdg = home.path("xdg");
        home.set("SHELL", on_path(shell).display()).set("XDG_CONFIG_HOME", xdg.display());
        home.write(".zshenv", "ZDOTDIR=\"$HOME/my dots\"; echo chatter");
        home.write(".profile", b"alias bird=true # canary\r\n\xff\n");
        home.write_script("bin/uname", "[ $1 = -s ] && echo Darwin || echo arm64");
        assert_a_round_trip_leaves_no_trace(&home, |said| {
            assert!(
                said.contains(&format!("-arm64\nshell        {shell}\ndestination  /")),
                "{said}"
            );
            let text = String::from_utf8_lossy(&fs::read(home.path(rc)).unwrap()).into_owned();
            assert!(
                text.contains(&format!("init {shell}")) && text.ends_with(" # canary\n"),
                "{rc}"
            );
        });
    }
}

#[test]
fn claude_only_and_an_unknown_shell_leave_the_rc_alone() {
    for (name, value) in [("CANARY_CLAUDE_ONLY", "1"), ("SHELL", "/bin/tcsh")] {
        let mut home = home_with_releases();
        assert_a_round_trip_leaves_no_trace(home.set(name, value), |_| {});
        succeeds(&home, "install.sh", &[]);
        assert!(home.read(SETTINGS).contains("canary") && !home.path(".bashrc").exists());
    }
    let home = home_with_releases();
    succeeds(&home, "install.sh", &["--claude-only"]);
    assert!(home.read(SETTINGS).contains("canary") && !home.path(".bashrc").exists());
}

#[test]
fn the_earlier_tools_line_goes_and_later_edits_stay() {
    for (before, after) in [
        ("a=1\nsource ~/.canary/canary.sh\n", "a=1\n"),
        ("[ -f \"$HOME/.canary/canary.sh\" ] && . \"$HOME/.canary/canary.sh\" # canary\n", ""),
        ("if [ -f ~/.canary/canary.sh ]; then source ~/.canary/canary.sh; fi\n", ""),
        ("[ -f a ] && \\\n  . ~/.canary/canary.sh\n", "[ -f a ] && \\\ntrue\n"),
        (
            "[ a ] && . a; [ b ] && . ~/.canary/canary.sh\n",
            "[ a ] && . a; [ b ] && . ~/.canary/canary.sh\n",
        ),
        ("if true; then\n  . ~/.canary/canary.sh\nfi\n", "if true; then\ntrue\nfi\n"),
    ] {
        let home = home_with_releases();
        home.write(".bashrc", before);
        home.link(".bash_profile", ".bashrc");
        succeeds(&home, "install.sh", &[]);
        home.append(".bashrc", "b=2");
        succeeds(&home, "uninstall.sh", &[]);
        assert_eq!(home.read(".bashrc"), format!("{after}b=2"));
    }
}

#[test]
fn a_failed_install_leaves_the_old_binary_and_the_rc_whole() {
    let spoil = |how: &str| {
        let script = format!(
            "cp -R '{}' releases && cd releases && for it in *.gz; do {how}; done",
            *RELEASES
        );
        move |home: &mut Home| {
            home.sh(&script);
            let url = format!("file://{}", home.path("releases").display());
            home.set("CANARY_RELEASE_URL", url);
        }
    };
    let no_build = |home: &mut Home| {
        stand_in_for_cargo(home.unset("CANARY_RELEASE_URL"), "echo 'no linker'; exit 1");
    };
    let mute = "echo '#!/bin/sh' > canary; tar -czf $it canary; shasum -a 256 *.gz > SHA256SUMS";
    for (fault, cause) in [
        (&spoil("echo >> $it") as &dyn Fn(&mut Home), "SHA-256"),
        (&spoil("head -c 9999 $it > cut; mv cut $it"), "SHA-256"),
        (&spoil("rm $it"), "downloading failed"),
        (&spoil(mute), "does not work on this machine"),
        (&no_build, "no linker"),
    ] {
        let mut home = home_with_releases();
        home.write(INSTALLED, OLD_CANARY);
        home.write(".bashrc", "source ~/.canary/canary.sh");
        fault(&mut home);
        let before = home.everything();
        let output = script(&home, "install.sh", &[]);
        assert!(
            !output.status.success() && both_streams(&output).contains(cause),
            "{}",
            both_streams(&output)
        );
        assert!(home.everything() == before, "{cause}");
    }
}

#[test]
fn a_checkout_is_built_statically_or_else_plainly_while_the_note_moves() {
    let mut home = home_with_releases();
    let target = home.path("target");
    home.unset("CANARY_RELEASE_URL").set("CARGO_TARGET_DIR", target.display()).set("TERM", "xterm");
    stand_in_for_cargo(
        &home,
        "case $* in *crt-static*) exit 1 ;; esac; until [ -e ~/go ]; do sleep 0.05; done",
    );
    home.set("INSTALLER", in_repository("install.sh").display());
    let mut terminal = Terminal::script(&home, r#"sh "$INSTALLER""#);
    terminal.wait_until("the note moving", |screen| screen.ends_with("▐ O ▌>  ·♪·  building"));
    home.write("go", "");
    let screen = terminal.last_screen();
    assert!(screen.contains('⌐') && !screen.contains("building"), "{screen}");
}

#[test]
fn piped_into_sh_it_needs_a_release_url_and_says_so() {
    let mut home = home_with_releases();
    let piped = |home: &Home| {
        let mut shell = home.command("sh");
        shell
            .current_dir(in_repository(""))
            .stdin(fs::File::open(in_repository("install.sh")).unwrap())
            .output()
            .unwrap()
    };
    assert!(piped(&home).status.success() && home.path(INSTALLED).exists());
    let output = piped(home.unset("CANARY_RELEASE_URL"));
    assert!(!output.status.success() && both_streams(&output).contains("set CANARY_RELEASE_URL"));
}

#[test]
fn the_formula_has_each_platforms_own_checksum() {
    let home = Home::new();
    let formula = || {
        let mut script = home.command(in_repository("ci/formula"));
        script.args(["sums", "1.2.3", "file:///releases", "file:///home"]).output().unwrap()
    };
    home.write("sums", "aa  canary-macos-arm64.tar.gz\nbb  canary-macos-amd64.tar.gz\ncc  canary-linux-arm64.tar.gz\n");
    assert!(!formula().status.success());
    home.append("sums", "dd  canary-linux-amd64.tar.gz\n");
    let expected = "on_intel do\n      url \"file:///releases/canary-linux-amd64.tar.gz\"\n      sha256 \"dd\"";
    assert!(both_streams(&formula()).contains(expected));
}

#[test]
fn uninstall_leaves_no_empty_if_and_finds_settings_wherever_they_were_wired() {
    let mut home = home_with_releases();
    home.write(".bashrc", "if true; then\n");
    home.link(".bash_profile", ".bashrc");
    let elsewhere = home.path("work");
    succeeds(home.set("CLAUDE_CONFIG_DIR", elsewhere.display()), "install.sh", &[]);
    home.append(".bashrc", "fi");
    succeeds(home.unset("CLAUDE_CONFIG_DIR"), "uninstall.sh", &[]);
    assert_eq!(
        (home.read(".bashrc"), elsewhere.exists()),
        ("if true; then\ntrue\nfi".into(), false)
    );
}

#[test]
fn the_watcher_is_switched_on_unless_the_person_has_a_say() {
    const WATCH: &str = "CANARY_PRESENCE=watch";
    for (args, variable, config, after) in [
        (&[][..], "", "", format!("{WATCH}\n")),
        (&["--claude-only"], "", "A=1\r\nASCII=1", format!("A=1\r\nASCII=1\r\n{WATCH}\r\n")),
        (&["--claude-only", "--no-watch"], "", "", "CANARY_PRESENCE=on\n".into()),
        (&["--binary-only", "--no-watch"], "off", "presence=watch", "presence=on".into()),
        (&["--no-watch"], "watch", "presence=off", "presence=off".into()),
        (&["--binary-only"], "", "", String::new()),
        (&[], "on", "", String::new()),
        (&[], "", "presence = 'Off'", "presence = 'Off'".into()),
    ] {
        let mut home = home_with_releases();
        home.write(".canary/config", config);
        if !variable.is_empty() {
            home.set("CANARY_PRESENCE", variable);
        }
        let said = both_streams(&script(&home, "install.sh", args));
        assert_eq!(home.read(".canary/config"), after);
        assert_eq!(said.contains("set CANARY_PRESENCE=off in"), after.contains(WATCH), "{said}");
    }

    let home = home_with_releases();
    home.write(".canary/config", b"\xff\xfe#\0");
    let said = both_streams(&script(&home, "install.sh", &[]));
    assert!(said.contains("add CANARY_PRESENCE=watch to it by hand: it is not UTF-8"), "{said}");
}

#[test]
fn an_upgrade_never_switches_the_watcher_on() {
    let home = home_with_releases();
    succeeds(&home, "install.sh", &["--no-watch"]);
    succeeds(&home, "install.sh", &[]);
    assert_eq!(home.run(&["config", "presence"]), "on\n");
    // Version 0.2 wrote no refusal down.
    home.sh("rm .canary/config");
    assert!(succeeds(&home, "install.sh", &[]).contains("the watcher stays off"));
    assert_eq!(home.run(&["config", "presence"]), "on\n");
}

#[test]
fn the_installer_makes_no_config_file_that_would_outrank_the_persons() {
    let home = home_with_releases();
    home.write(".config/canary/config", "quiet=1\n");
    succeeds(&home, "install.sh", &[]);
    assert_eq!(home.read(".config/canary/config"), "quiet=1\nCANARY_PRESENCE=watch\n");
    assert!(!home.path(".canary/config").exists());
}

#[test]
fn the_past_is_imported_unless_some_is_known_already() {
    for (args, chrono, commands) in
        [(&[][..], false, 40), (&["--binary-only"], false, 0), (&[], true, 0)]
    {
        let home = home_with_releases();
        let history = (0..40).map(|n| format!("#{}\nls\n", home.now - 3600 + 60 * n));
        home.write(".bash_history", history.collect::<String>());
        if chrono {
            home.write(".canary/chrono", format!("hours={}\n", ["9"; 24].join(",")));
        }
        succeeds(&home, "install.sh", args);
        assert_eq!(home.today("commands"), commands);
    }
}

#[test]
fn a_manual_page_and_completions_come_and_go_and_another_programs_stay() {
    let home = home_with_releases();
    let theirs = ".local/share/bash-completion/completions/canary";
    home.write(theirs, "theirs");
    assert_a_round_trip_leaves_no_trace(&home, |_| {
        let page = home.read(".local/share/man/man1/canary.1");
        assert!(page.starts_with(".TH CANARY 1") && page.contains(r"\-\-html <FILE>"), "{page}");
        assert!(home.read(".local/share/fish/vendor_completions.d/canary.fish").contains("aviary"));
        assert_eq!(home.read(theirs), "theirs");
    });
}
