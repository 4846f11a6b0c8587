//! Telling, without parsing it, that a text cannot name any of some papers.
//!
//! An id has many spellings, but all of them keep its digits. So its sign is the last four digits of its last long
//! number, and of the one before that if a single character parts the two.

use foldhash::HashSet;

const DIGITS: usize = 4;

type Ending = [u8; DIGITS];

#[derive(Default)]
pub struct Signs(HashSet<(Option<Ending>, Ending)>);

impl Signs {
    /// `None` if the id has too few digits to be told by.
    pub fn add(&mut self, id: &str) -> Option<()> {
        let (before, last) =
            numbers(id.as_bytes()).filter_map(|(before, number, _)| Some((before, ending(number)?))).last()?;
        let first =
            before.split_last().and_then(|(_, rest)| ending(rest)).filter(|first| first.iter().all(u8::is_ascii_digit));
        self.0.insert((first, last));
        Some(())
    }

    /// May be wrong when it says yes. It says no only if no spelling of the ids is there.
    pub fn may_be_in(&self, text: &[u8]) -> bool {
        let mut earlier = None;
        numbers(text).any(|(before, number, after)| {
            let first = earlier;
            if !is_escape(before, number) {
                earlier = ending(number).or(earlier);
            }
            let is_last = |digits| {
                ending(digits).is_some_and(|last| self.0.contains(&(None, last)) || self.0.contains(&(first, last)))
            };
            // An id that is written as a bare number is read without its closing zeros.
            let zeros = number.iter().rev().take_while(|&&digit| digit == b'0').count();
            hides_digits(before, number, after)
                || is_last(number)
                || (zeros > 0 && before.ends_with(b".") && is_last(&number[..number.len() - zeros]))
        })
    }
}

fn ending(number: &[u8]) -> Option<Ending> {
    number.last_chunk().copied()
}

/// Whether the number is no more than the code in an escape such as `\u2009`.
fn is_escape(before: &[u8], number: &[u8]) -> bool {
    matches!((before, number.len()), ([.., b'\\', b'u'], ..=4) | ([.., b'\\', b'U'], ..=8))
}

/// Whether the number is the code of an escaped digit (hex 3x) or percent sign (hex 25), or is cut by UTF-16 or by a
/// YAML line's end.
fn hides_digits(before: &[u8], number: &[u8], after: &[u8]) -> bool {
    let code = || number.iter().position(|&digit| digit != b'0').map(|start| &number[start..]);
    matches!(after, [0, ..] | [b'\\', b'\n' | b'\r', ..])
        || (matches!(before, [.., b'%'] | [.., b'\\', b'x' | b'u' | b'U'])
            && matches!(code(), Some([b'3', ..] | [b'2', b'5', ..])))
}

/// Each run of digits, between the text before and after it.
fn numbers(text: &[u8]) -> impl Iterator<Item = (&[u8], &[u8], &[u8])> {
    // With no early exit, so that it is vectorised.
    let has_digit = |chunk: &[u8; 16]| chunk.iter().fold(false, |found, byte| found | byte.is_ascii_digit());
    let mut end = 0;
    std::iter::from_fn(move || {
        let near = end + 16 * text[end..].as_chunks().0.iter().take_while(|chunk| !has_digit(chunk)).count();
        let start = near + text[near..].iter().position(u8::is_ascii_digit)?;
        end = start + text[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        Some((&text[..start], &text[start..end], &text[end..]))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn signs(id: &str) -> Signs {
        let mut signs = Signs::default();
        signs.add(id).unwrap();
        signs
    }

    #[test]
    fn every_spelling_of_an_id_is_seen() {
        let signs = signs("arxiv:2412.90001");
        for spelling in [
            "2412.90001",
            "https://arxiv.org/pdf/2412.90001v12.pdf",
            "arXiv 2412   .   90001",
            "10.48550%2FarXiv.2412%2E90001",
            "10.48550/arXiv.24%312.90001",
            "10.48550/arXiv.24%25312.90001",
            r"2412\u002e\u0020 90001",
            r"2412\u2009\u2009.\U00002009\u200990001",
            "2412.9000100",
            r"2412.9000\u0031",
            r"2412.9000\x31",
            r"2412.9000\U00000031",
            "2412.900\\\n  01",
            "2\x004\x001\x002\x00",
        ] {
            for padding in 0..40 {
                let text = format!("{}: {spelling}", "x".repeat(padding));
                assert!(signs.may_be_in(text.as_bytes()), "{text}");
            }
        }
    }

    #[test]
    fn an_id_is_seen_whichever_of_its_characters_are_escaped() {
        let escapes: [fn(char) -> String; 4] = [
            |c| format!("\\u{:04x}", if c == '-' { 0x2011 } else { u32::from(c) }),
            |c| format!("\\U{:08X}", u32::from(c)),
            |c| format!("\\x{:02x}", u32::from(c)),
            |c| format!("%{:02X}", u32::from(c)),
        ];
        for id in ["10.1007/978-3-540-71117-9", "10.5555/a(12)34.5678", "10.5555/1234-5678", "gr-qc/9912001"] {
            let signs = signs(id);
            let marks: Vec<_> = id.match_indices(|c: char| !c.is_ascii_alphanumeric()).map(|(at, _)| at).collect();
            for (escape, chosen) in
                escapes.iter().flat_map(|escape| (0..1 << marks.len()).map(move |bits| (escape, bits)))
            {
                let is_chosen = |at| marks.binary_search(&at).is_ok_and(|place| chosen >> place & 1 == 1);
                let text: String =
                    id.char_indices().map(|(at, c)| if is_chosen(at) { escape(c) } else { c.into() }).collect();
                assert!(signs.may_be_in(text.as_bytes()), "{text}");
            }
        }
    }

    #[test]
    fn other_ids_and_ordinary_escapes_are_not() {
        let text = br"2411.90001 and 2412.90002, in 2024\u20132025, by Schr\u00f6dinger, 93% of 10.5555%2Fa";
        assert!(!signs("arxiv:2412.90001").may_be_in(text));
        assert!(signs("doi:10.5555/b").may_be_in(text));
        assert_eq!(Signs::default().add("alder-99"), None);
    }
}
