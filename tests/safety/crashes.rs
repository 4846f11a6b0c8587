//! Kills, failing disks and rivals, with real processes.

use std::{process::Stdio, thread};

use super::lab::*;
use crate::support::{pin, wording};

const ACCEPT_ALL: [&str; 4] = ["triage", "--where", "state:pending", "--accept"];

/// Starts referee and kills it once `is_time`. Returns whether that was in the middle of its write.
fn kill_when(lab: &Lab, args: &[&str], is_time: impl Fn() -> bool) -> bool {
    let mut child = lab.referee().args(args).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while child.try_wait().unwrap().is_none() && !is_time() {
        thread::yield_now();
    }
    child.kill().unwrap();
    child.wait().unwrap();
    lab.exists(".referee/local/journal/manifest.json")
}

#[test]
fn a_kill_in_mid_write_leaves_all_of_an_edit_or_its_undo_or_none() {
    let lab = Lab::new();
    lab.write(SWEEP, sweep(0..300));
    lab.save("More papers");
    let none = lab.files();
    // A kill may come too late, and then there is another try.
    let edit_was_hit = (0..20).any(|_| {
        let was_hit = kill_when(&lab, &ACCEPT_ALL, || lab.exists("wiki/papers"));
        if !was_hit {
            lab.does("undo");
        }
        assert!(lab.pending().is_empty());
        assert_eq!(lab.files(), none);
        was_hit
    });

    lab.run(&ACCEPT_ALL).ok();
    let all = lab.files();
    let undo_was_hit = (0..20).any(|_| {
        let was_hit = kill_when(&lab, &["undo"], || !lab.exists(LOG));
        if !was_hit {
            lab.does("redo");
        }
        assert_eq!(lab.pending(), ["accept"]);
        assert_eq!(lab.files(), all);
        was_hit
    });
    assert!(edit_was_hit && undo_was_hit);
    lab.does("undo");
    assert_eq!(lab.files(), none);
}

#[test]
fn a_disk_that_takes_no_more_changes_nothing() {
    let _wording = wording();
    let lab = Lab::new();
    let files = lab.files();
    let err = lab.run_after("trap '' XFSZ; ulimit -f 1", &ACCEPT_ALL).exits(2).err;
    // Any of the files may be the first to fail.
    pin(err.replace(err.split('`').nth(1).unwrap(), "[file]"));
    assert_eq!((lab.files(), lab.pending()), (files, vec![]));
    lab.run(&ACCEPT_ALL).ok();
}

#[test]
fn a_read_only_file_stops_the_whole_edit_and_the_whole_undo() {
    let _wording = wording();
    let lab = Lab::new();
    for command in [format!("triage {} --accept", paper(0)), "undo".into()] {
        let (files, pending) = (lab.files(), lab.pending());
        lab.chmod(BILL, 0o444);
        lab.tries(&command).exits(2).pinned();
        assert_eq!((lab.files(), lab.pending()), (files, pending));
        lab.chmod(BILL, 0o644);
        lab.does(&command);
    }
}

#[test]
fn referees_at_once_queue_and_all_succeed() {
    let lab = Lab::new();
    let together = |commands: &[String]| {
        thread::scope(|scope| commands.iter().for_each(|command| drop(scope.spawn(|| lab.does(command)))));
    };
    let sets = ["a", "b", "c"].map(|id| format!("set {id} title=Raced"));
    let edits: Vec<_> = (0..6).map(|number| format!("triage {} --accept", paper(number))).chain(sets).collect();
    together(&[edits, vec!["status".into(); 3]].concat());
    assert_eq!((lab.read(CLAIMS).matches("Raced").count(), lab.read(BILL).matches("[[").count()), (3, 6));
    assert_eq!((lab.pending().len(), lab.listed("hand_edited")), (9, vec![]));
    together(&vec!["undo".into(); 9]);
    assert_eq!(lab.dirt(), "");
}
