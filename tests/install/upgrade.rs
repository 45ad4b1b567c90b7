//! What version 0.1's installer left in a home.

use serde_json::json;

use super::scripts::succeeds;
use super::{INSTALLED, SETTINGS, home_with_releases};
use crate::support::BINARY;

const RC_LINES: &str = r#"
case :$PATH: in *:"$HOME/.local/bin":*) ;; *) export PATH="$PATH:$HOME/.local/bin" ;; esac # canary
if [ -x "$HOME/.local/bin/canary" ]; then eval "$("$HOME/.local/bin/canary" init bash)"; fi # canary
"#;
const STATUS_LINE: &str = r#": canary added refreshInterval 29; canary_payload=$(cat; echo .); printf %s "${canary_payload%.}" | (eval 'printf badge'); printf %s "${canary_payload%.}" | "$HOME/.local/bin/canary" statusline 2>/dev/null || :"#;

#[test]
fn what_the_first_installer_wrote_is_upgraded_and_removed_byte_for_byte() {
    for upgrades in [false, true] {
        let home = home_with_releases();
        home.write(".bashrc", "no_final_newline=1");
        home.write(SETTINGS, r#"{"statusLine": {"type": "command", "command": "printf badge"}}"#);
        let before = home.everything();

        home.append(".bashrc", RC_LINES);
        let command = json!(STATUS_LINE);
        home.write(
            SETTINGS,
            format!(r#"{{"statusLine": {{"type": "command", "command": {command}, "refreshInterval": 29}}}}"#),
        );
        home.sh(&format!(
            "mkdir -p .local/bin .canary; cp '{BINARY}' {INSTALLED}
             printf \"%s $HOME/%s\\n\" made .local made .local/bin rc .bashrc newline .bashrc \
             claude .claude > .canary/installed"
        ));
        if upgrades {
            succeeds(&home, "install.sh", &[]);
            assert!(home.read(SETTINGS).contains("\"sh -c '"));
            let drawn = home.status_line(SETTINGS, "{}");
            assert_eq!((drawn.matches("badge").count(), drawn.matches('▐').count()), (1, 1));
        }
        succeeds(&home, "uninstall.sh", &["--purge"]);
        let after = home.everything();
        assert_eq!(after.keys().collect::<Vec<_>>(), before.keys().collect::<Vec<_>>());
        assert!(after == before, "{}", home.read(SETTINGS));
    }
}
