#[cfg(unix)]
mod process;
mod prove;
mod scan;
