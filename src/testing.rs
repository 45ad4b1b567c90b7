//! What the unit tests share.
#![expect(clippy::disallowed_methods, reason = "a test may start its own program again")]

use std::process::{Command, Output};

/// Property tests try the same cases on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1986),
        failure_persistence: None,
        ..Default::default()
    }
}

/// Runs the calling test again in a process of its own, where it calls `prepare` and panics.
pub fn after_panic(prepare: fn()) -> Output {
    const IS_THE_CHILD: &str = "CANARY_TEST_PANICS";
    if std::env::var_os(IS_THE_CHILD).is_some() {
        prepare();
        panic!("a bug");
    }
    let mut child = Command::new(std::env::current_exe().unwrap());
    child.args(["--exact", "--nocapture", std::thread::current().name().unwrap()]);
    child.env(IS_THE_CHILD, "1").output().unwrap()
}
