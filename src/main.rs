//! The program's entry point, and its allocator.

// musl's own allocator maps and unmaps memory some forty times in a prompt.
#[cfg(target_env = "musl")]
#[global_allocator]
static ALLOCATOR: dlmalloc::GlobalDlmalloc = dlmalloc::GlobalDlmalloc;

fn main() -> std::process::ExitCode {
    canary::run()
}
