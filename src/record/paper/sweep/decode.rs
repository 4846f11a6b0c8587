//! From bytes to text. What cannot be decoded becomes `�` and is reported once a line.

use super::Problems;
use crate::base::ProblemKind;

pub fn decode(mut bytes: Vec<u8>, problems: &mut Problems) -> String {
    let mut decoded = Decoded { text: String::new(), checked: None, problems };
    if let Some((body, unit)) = utf16(&bytes) {
        let (pairs, odd_byte) = body.as_chunks();
        for c in char::decode_utf16(pairs.iter().copied().map(unit)) {
            match c {
                Ok(c) => decoded.text.push(c),
                Err(_) => decoded.replace("this line is not valid UTF-16"),
            }
        }
        if !odd_byte.is_empty() {
            decoded.replace("the file ends in the middle of a UTF-16 character");
        }
        return decoded.text;
    }
    if bytes.starts_with("\u{feff}".as_bytes()) {
        bytes.drain(..3);
    }
    String::from_utf8(bytes).unwrap_or_else(|error| {
        for chunk in error.as_bytes().utf8_chunks() {
            decoded.text.push_str(chunk.valid());
            if !chunk.invalid().is_empty() {
                decoded.replace("this line is not valid UTF-8");
            }
        }
        decoded.text
    })
}

type ByteOrder = fn([u8; 2]) -> u16;

fn utf16(bytes: &[u8]) -> Option<(&[u8], ByteOrder)> {
    // With no mark, it shows by the zero in each ASCII character, of which JSON is mostly made.
    let sample = &bytes[..bytes.len().min(1024)];
    let zeros = |first: usize| sample.iter().skip(first).step_by(2).filter(|&&byte| byte == 0).count();
    let mostly_zero = |half: usize| zeros(half) * 4 > sample.len() && zeros(half) > zeros(1 - half) * 4;
    match bytes {
        [0xff, 0xfe, body @ ..] => Some((body, u16::from_le_bytes)),
        [0xfe, 0xff, body @ ..] => Some((body, u16::from_be_bytes)),
        _ if mostly_zero(1) => Some((bytes, u16::from_le_bytes)),
        _ if mostly_zero(0) => Some((bytes, u16::from_be_bytes)),
        _ => None,
    }
}

struct Decoded<'a> {
    text: String,
    /// Where the last replacement was made.
    checked: Option<usize>,
    problems: &'a mut Problems,
}

impl Decoded<'_> {
    fn replace(&mut self, message: &str) {
        if self.checked.is_none_or(|last| self.text[last..].contains('\n')) {
            let help = "save the file as UTF-8, or correct the text that now shows `\u{fffd}`";
            self.problems.add(ProblemKind::Encoding, self.text.len(), message, help);
        }
        self.checked = Some(self.text.len());
        self.text.push(char::REPLACEMENT_CHARACTER);
    }
}
