//! Differences between two texts.

use std::fmt::Write as _;

use similar::TextDiff;

use crate::base::RelPath;

/// One file's change, as `git diff` writes it. `None` is no file.
pub fn unified_diff(path: &RelPath, before: Option<&[u8]>, after: Option<&[u8]>) -> String {
    const CONTEXT: usize = 3;
    let name = |side: &str, bytes: Option<&[u8]>| bytes.map_or("/dev/null".into(), |_| format!("{side}/{path}"));
    let mut diff = format!("--- {}\n+++ {}\n", name("a", before), name("b", after));
    let (Ok(old), Ok(new)) = (str::from_utf8(before.unwrap_or_default()), str::from_utf8(after.unwrap_or_default()))
    else {
        return format!("Binary file {path} differs\n");
    };
    // Only the stretch that differs is cut into lines, so a small edit of a huge file is cheap.
    let (start, tail) = shared_lines(old, new, CONTEXT);
    let first = memchr::memchr_iter(b'\n', &old.as_bytes()[..start]).count();
    let lines = |text| str::split_inclusive(text, '\n').collect::<Vec<_>>();
    let (old, new) = (lines(&old[start..old.len() - tail]), lines(&new[start..new.len() - tail]));
    let changes = TextDiff::configure().timeout(std::time::Duration::from_secs(1)).diff_slices(&old, &new);
    for hunk in changes.grouped_ops(CONTEXT) {
        let (Some(head), Some(last)) = (hunk.first(), hunk.last()) else { continue };
        let range = |start: usize, end: usize| format!("{},{}", first + start + usize::from(end > start), end - start);
        let (from, to) =
            (range(head.old_range().start, last.old_range().end), range(head.new_range().start, last.new_range().end));
        let _ = writeln!(diff, "@@ -{from} +{to} @@");
        for change in hunk.iter().flat_map(|op| changes.iter_changes(op)) {
            let line = change.value();
            let ending = if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
            let _ = write!(diff, "{}{line}{ending}", change.tag());
        }
    }
    diff
}

/// How many bytes of whole lines two texts share at their start and at their end, leaving `context` lines of each.
pub fn shared_lines(old: &str, new: &str, context: usize) -> (usize, usize) {
    const CHUNK: usize = 4096;
    let (old, new) = (old.as_bytes(), new.as_bytes());
    let same = |(one, other): &(&u8, &u8)| one == other;
    let whole = old.chunks_exact(CHUNK).zip(new.chunks_exact(CHUNK)).take_while(|(a, b)| a == b).count() * CHUNK;
    let front = whole + old[whole..].iter().zip(&new[whole..]).take_while(same).count();

    let (old_rest, new_rest) = (&old[front..], &new[front..]);
    let chunks = old_rest.rchunks_exact(CHUNK).zip(new_rest.rchunks_exact(CHUNK));
    let whole = chunks.take_while(|(a, b)| a == b).count() * CHUNK;
    let back =
        whole + old_rest.iter().rev().skip(whole).zip(new_rest.iter().rev().skip(whole)).take_while(same).count();

    let start = memchr::memrchr_iter(b'\n', &old[..front]).nth(context).map_or(0, |at| at + 1);
    let tail = memchr::memchr_iter(b'\n', &old[old.len() - back..]).nth(context).map_or(0, |at| back - at - 1);
    (start, tail)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn diff(old: &str, new: &str) -> String {
        unified_diff(&RelPath::fixed("f"), Some(old.as_bytes()), Some(new.as_bytes()))
    }

    #[test]
    fn a_hunk_deep_in_a_file_has_its_true_line_numbers() {
        let old: String = (1..=5000).map(|line| format!("{line}\n")).collect();
        let hunk = "@@ -2997,7 +2997,7 @@\n 2997\n 2998\n 2999\n-3000\n+x\n 3001\n 3002\n 3003\n";
        assert_eq!(diff(&old, &old.replace("\n3000\n", "\nx\n")), format!("--- a/f\n+++ b/f\n{hunk}"));
    }

    #[test]
    fn new_files_and_missing_newlines_are_written_as_git_writes_them() {
        let new = unified_diff(&RelPath::fixed("f"), None, Some(b"a"));
        assert_eq!(new, "--- /dev/null\n+++ b/f\n@@ -0,0 +1,1 @@\n+a\n\\ No newline at end of file\n");
    }
}
