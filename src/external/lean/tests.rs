use std::{
    fs::File,
    io::Read,
    process::Command,
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::{Duration, Instant},
};

use crate::external::lean::process::{Budget, Finished, Unfinished};

fn shell(script: &str, limit: Duration, cancel: &AtomicBool) -> Result<Finished, Unfinished> {
    let mut command = Command::new("sh");
    command.args(["-c", script]);
    Budget { started: Instant::now(), limit, cancel }.run(command)
}

#[test]
fn long_output_keeps_both_ends() {
    let script = "echo first; yes | head -c 1000000; echo last >&2; exit 3";
    let Finished { status, output } = shell(script, Duration::MAX, &AtomicBool::new(false)).unwrap();
    assert_eq!(status.code(), Some(3));
    assert!(output.starts_with("first") && output.ends_with("last") && output.len() < 40_000);
}

#[test]
fn a_program_that_never_stops_printing_runs_out_of_time() {
    assert!(matches!(shell("yes", Duration::from_millis(50), &AtomicBool::new(false)), Err(Unfinished::TimedOut)));
}

#[test]
fn what_a_program_leaves_running_is_not_waited_for() {
    let finished = shell("sleep 600 & echo done", Duration::from_secs(300), &AtomicBool::new(false));
    assert_eq!(finished.unwrap().output, "done");
}

#[test]
fn cancelling_kills_descendants() {
    let folder = tempfile::tempdir().unwrap();
    let fifo = folder.path().join("fifo");
    assert!(Command::new("mkfifo").arg(&fifo).status().unwrap().success());
    let script = format!("(sleep 120; echo survived) > '{}' & wait", fifo.display());
    let cancel = AtomicBool::new(false);
    thread::scope(|scope| {
        let run = scope.spawn(|| shell(&script, Duration::MAX, &cancel));
        // Opening waits for the descendant to start, and reading for it to end.
        let mut pipe = File::open(&fifo).unwrap();
        cancel.store(true, Ordering::Relaxed);
        assert_eq!(pipe.read(&mut [0; 8]).unwrap(), 0);
        assert!(matches!(run.join().unwrap(), Err(Unfinished::Cancelled)));
    });
}
