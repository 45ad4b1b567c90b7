fn main() -> std::process::ExitCode {
    canary::run()
}
