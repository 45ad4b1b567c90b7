//! The syntax of `sh`, which the tables of zsh and bash share.

use super::table::Quoting;

pub(super) const QUOTING: Quoting =
    Quoting { quote, special_in_double_quotes: "\\\"$`", opening_below_home: "\"$HOME/" };
pub(super) const PATH_LINE: &str = r#"case :$PATH: in *:"$HOME/.local/bin":*) ;; *) export PATH="$PATH:$HOME/.local/bin" ;; esac # canary"#;
pub(super) const USUAL_PROGRAM: &str = r#""$HOME/.local/bin/canary""#;

/// Makes one word that `sh` takes literally, whatever bytes it holds.
pub fn quote(text: &[u8]) -> Vec<u8> {
    let mut word = vec![b'\''];
    for &byte in text {
        if byte == b'\'' {
            word.extend(br"'\''");
        } else {
            word.push(byte);
        }
    }
    word.push(b'\'');
    word
}
