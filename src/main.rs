fn main() -> std::process::ExitCode {
    referee::run(std::env::args_os())
}
