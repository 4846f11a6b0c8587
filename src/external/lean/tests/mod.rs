#[cfg(unix)]
mod process;
mod prove;
