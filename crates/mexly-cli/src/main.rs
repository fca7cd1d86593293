use std::process::ExitCode;

fn main() -> ExitCode {
    mexly_cli::run(std::env::args_os()).into()
}
