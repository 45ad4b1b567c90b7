fn main() {
    // `include_dir!` cannot tell cargo that a file was added to a folder that it embeds.
    println!("cargo::rerun-if-changed=sim");
    println!("cargo::rerun-if-changed=phrases");
}
