//! Many commands in one process, which spares each of them the cost of starting. Each still reads the files afresh.

use std::{
    env,
    io::{self, BufRead, BufReader, Write},
    process::{Child, ExitCode, Stdio},
    thread,
};

use crate::support::Repo;

const SERVING: &str = "REFEREE_TEST_SERVING";
/// Starts the line that follows a command's output, and gives its exit status.
const END: &str = "\u{4}";

/// The present test once more, as a process with a repository's environment.
pub struct Server(Child);

/// In a [`Server`], runs each line of input as a command, and returns true at its end.
pub fn serve() -> bool {
    if env::var_os(SERVING).is_none() {
        return false;
    }
    println!("\n{END}0");
    for line in io::stdin().lines().map(Result::unwrap) {
        let exit = referee::run(["referee"].into_iter().chain(line.split(' ')).map(Into::into));
        println!("{END}{}", (0..=2).find(|&code| ExitCode::from(code) == exit).unwrap());
    }
    true
}

impl Server {
    pub fn start(repo: &Repo) -> Self {
        let mut command = repo.command(env::current_exe().unwrap().to_str().unwrap());
        command.args(["--exact", thread::current().name().unwrap(), "--nocapture"]).env(SERVING, "");
        let mut server =
            Self(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        server.answer();
        server
    }

    /// The exit status and standard output of a command, whose words are parted by spaces.
    pub fn run(&mut self, command: &str) -> (u8, String) {
        writeln!(self.0.stdin.as_mut().unwrap(), "{command}").unwrap();
        self.answer()
    }

    fn answer(&mut self) -> (u8, String) {
        let mut out = String::new();
        for line in BufReader::new(self.0.stdout.as_mut().unwrap()).lines().map(Result::unwrap) {
            match line.strip_prefix(END) {
                Some(code) => return (code.parse().unwrap(), out),
                // The test harness remarks on a slow test.
                None if line.ends_with("has been running for over 60 seconds") => {}
                None => out += &line,
            }
        }
        panic!("referee died after {out:?}")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Waiting closes its input, at which it ends.
        let _ = self.0.wait();
    }
}
