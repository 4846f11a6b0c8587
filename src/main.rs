/// Reading a large repository is mostly small allocations, at which this is faster than the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    referee::run(std::env::args_os())
}
