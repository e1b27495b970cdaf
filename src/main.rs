//! The `nimtab` program.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[global_allocator]
static ALLOCATOR: nimtab::cli::Allocator = nimtab::cli::Allocator;

fn main() -> std::process::ExitCode {
    nimtab::cli::main()
}
