//! install.sh, uninstall.sh and the release scripts.

use std::fs;
use std::process::Output;

use super::{
    INSTALLED, OLD_CANARY, RELEASES, SETTINGS, both_streams, home_with_releases, stand_in_for_cargo,
};
use crate::shells::{BIRD, Flavour, Shell, Terminal, on_path};
use crate::support::{BINARY, Home, in_repository};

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

    assert!(succeeds(&home, "install.sh", &[]).contains("▐ O ▌>  ♪\nfresh 0"));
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
        home.write_script("bin/claude", "true");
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
    assert!(screen.contains("fresh 0") && !screen.contains("building"), "{screen}");
}

#[test]
#[cfg(target_os = "linux")]
fn it_is_built_with_musl_only_if_that_target_is_there_already() {
    for (installed, is_musl) in [("$(uname -m)-unknown-linux-musl", true), ("other", false)] {
        let mut home = Home::new();
        let target = home.path("target");
        home.set("CARGO_TARGET_DIR", target.display());
        home.write_script("bin/rustup", &format!("echo \"$*\" >> ~/asked; echo {installed}"));
        let choose = format!(
            r#"case $* in *-musl\ *) : > ~/musl; CARGO_TARGET_DIR=~/target/{installed} ;; esac"#
        );
        stand_in_for_cargo(&home, &choose);
        succeeds(&home, "install.sh", &["--binary-only"]);
        assert_eq!(home.read("asked"), "target list --installed\n");
        assert_eq!(home.path("musl").exists(), is_musl);
    }
}

#[test]
fn it_says_which_version_it_installed() {
    let said = succeeds(&home_with_releases(), "install.sh", &["--binary-only"]);
    assert!(said.contains(concat!("\nversion      ", env!("CARGO_PKG_VERSION"), "\n")), "{said}");
}

#[test]
fn a_killed_installers_draft_is_cleared_by_the_next() {
    let home = home_with_releases();
    // No process has so high a number.
    home.write(".local/bin/.canary.99999999", "half");
    succeeds(&home, "install.sh", &["--binary-only"]);
    assert_eq!(home.fingerprint(".local/bin").len(), 1);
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
    home.write_script("bin/claude", "true");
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
fn its_options_reach_setup_and_binary_only_sets_nothing_up() {
    for (args, presence, commands) in [
        (&[][..], "watch\n", 1),
        (&["--claude-only"], "watch\n", 1),
        (&["--no-watch", "--no-import"], "off\n", 0),
        (&["--binary-only", "--no-watch"], "off\n", 0),
    ] {
        let home = home_with_releases();
        home.write(".bash_history", format!("#{}\nls\n", home.now - 60));
        let said = succeeds(&home, "install.sh", args);
        assert_eq!(
            (&*home.run(&["config", "presence"]), home.today("commands")),
            (presence, commands)
        );
        assert_eq!(said.ends_with("/canary setup --no-watch\n"), args.contains(&"--binary-only"));
    }
}

#[test]
fn a_ready_binary_is_installed_when_it_is_named_or_lies_beside_the_script() {
    let mut home = Home::new();
    home.set("SHELL", "/bin/zsh").set("INSTALLER", in_repository("install.sh").display());
    home.sh(&format!("mkdir 'an archive' && cp '{BINARY}' \"$INSTALLER\" 'an archive'"));
    for way_in in [
        "sh 'an archive/install.sh'",
        r#"chmod -x 'an archive/canary'; sh "$INSTALLER" --binary 'an archive/canary'"#,
    ] {
        home.sh(&format!("{way_in}; grep -q .local/bin/canary .zshrc; {INSTALLED} uninstall"));
        assert!(!home.path(".local").exists());
    }

    home.write_script("other", "touch ~/ran");
    for (args, cause) in [
        (&["--binary", "other"][..], "other is not a canary binary"),
        (&["--binary", "gone"], "gone is not a canary binary"),
        (&["--binary"], "needs a file"),
    ] {
        let output = script(&home, "install.sh", args);
        assert!(!output.status.success() && both_streams(&output).contains(cause));
    }
    assert!(!home.path("ran").exists() && !home.path(".local").exists());
}
