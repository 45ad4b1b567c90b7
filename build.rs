#![expect(clippy::disallowed_methods, reason = "that is how cargo speaks to this script")]

fn main() {
    // `include_dir!` cannot tell cargo that a file was added to a folder that it embeds.
    println!("cargo::rerun-if-changed=sim");
    println!("cargo::rerun-if-changed=phrases");

    let is = |name: &str, ending: &str| std::env::var(name).is_ok_and(|it| it.ends_with(ending));
    if is("TARGET", "linux-gnu") && is("PROFILE", "release") {
        // Most of a hook's time is its start: this spares it one library, and every relocation.
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
