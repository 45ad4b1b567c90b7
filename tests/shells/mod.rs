//! The hooks, in real shells in ptys.

/// Runs each named function once in each named shell.
macro_rules! in_shells {
    ($shells:tt: $($test:ident),+ $(,)?) => { $(in_shells!(@one $test $shells);)+ };
    (@one $test:ident all) => { in_shells!(@one $test [zsh bash bash_4_4 fish fish_4 nushell]); };
    (@one $test:ident bash) => { in_shells!(@one $test [bash bash_4_4]); };
    (@one $test:ident [$($shell:ident)+]) => {
        mod $test {
            $(#[test]
            fn $shell() {
                super::$test(in_shells!(@flavour $shell));
            })+
        }
    };
    (@flavour zsh) => { $crate::shells::Flavour::Zsh };
    (@flavour bash) => { $crate::shells::Flavour::Bash };
    (@flavour bash_4_4) => { $crate::shells::Flavour::Bash44 };
    (@flavour fish) => { $crate::shells::Flavour::Fish };
    (@flavour fish_4) => { $crate::shells::Flavour::Fish4 };
    (@flavour nushell) => { $crate::shells::Flavour::Nu };
}

mod counting;
mod harmlessness;
mod neighbours;
mod nu;
mod prompt_modes;
mod real_setups;
mod recipes;
mod shell;
mod terminal;
mod unknown;

pub use shell::{BIRD, Flavour, PROMPT, Shell, on_path, tool};
pub use terminal::Terminal;
