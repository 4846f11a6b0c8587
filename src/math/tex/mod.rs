//! TeX as a line of Unicode. `pulldown-latex` parses; the layout is done here.

mod layout;
mod render;
mod source;

#[cfg(test)]
mod tests;

use std::{error::Error, thread};

use pulldown_latex::{Event, Parser, Storage};

use self::source::UnknownCommands;

/// Longer text is shown as it is.
const MAX_BYTES: usize = 4096;
/// The parser recurses once for each command in a chain like `\hat\hat\hat x`, so beyond this many commands it is
/// given a stack of its own.
const COMMANDS_ON_ANY_STACK: usize = 32;
const STACK_PER_COMMAND: usize = 128 << 10;

/// The formula as plain text, with a line for each row of an `aligned` or the like.
///
/// An unknown command stays as it was written, with its arguments. So does the whole of a formula that does not parse.
pub fn to_unicode(tex: &str) -> String {
    let converted = source::is_convertible(tex).then(|| {
        let convert = |foreign| parse(&source::prepare(tex, foreign), render::formula).ok().flatten();
        convert(UnknownCommands::Kept).or_else(|| convert(UnknownCommands::Quoted))
    });
    converted.flatten().filter(|text| !text.is_empty()).unwrap_or_else(|| tex.to_owned())
}

/// Why the formula does not parse. One that is very long or defines macros is not examined.
pub fn tex_problem(tex: &str) -> Option<String> {
    let fault = |foreign| parse(&source::prepare(tex, foreign), |_| ()).err();
    if !source::is_convertible(tex) {
        return None;
    }
    fault(UnknownCommands::Kept)?;
    match source::misspelt_command(tex) {
        Some(name) => Some(format!("`\\{name}` is not a known TeX command")),
        None => fault(UnknownCommands::Quoted).map(|fault| in_plain_words(&fault)),
    }
}

/// Hands the events of `tex` to `read`, or gives the parser's description of the first fault.
fn parse<T: Send>(tex: &str, read: impl Fn(&[Event<'_>]) -> T + Sync) -> Result<T, String> {
    if let Some(fault) = source::hazard(tex) {
        return Err(fault.to_owned());
    }
    let run = || {
        let storage = Storage::new();
        let events: Result<Vec<_>, _> = Parser::new(tex, &storage).collect();
        events.map(|events| read(&events)).map_err(|error| error.source().unwrap_or(&error).to_string())
    };
    let commands = tex.matches('\\').count();
    if commands <= COMMANDS_ON_ANY_STACK {
        return run();
    }
    thread::scope(|scope| {
        let parser = thread::Builder::new().stack_size(commands * STACK_PER_COMMAND).spawn_scoped(scope, run);
        parser.map_or_else(|_| run(), |parser| parser.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// The parser keeps the kinds of its errors private, so they are told apart by their text.
fn in_plain_words(fault: &str) -> String {
    const PLAIN: [(&str, &str); 12] = [
        ("unknown primitive", "a `\\limits` or `\\hline` is out of place"),
        ("unexpected group closing", "a `}`, `\\right` or `\\end` closes nothing"),
        ("mathematical environment", "`\\begin` names an unknown environment"),
        ("math shift", "a formula is mathematics already, and takes no `$`"),
        ("hash sign", "a `#` must be written `\\#`"),
        ("subscript twice", "a symbol has two subscripts"),
        ("superscript twice", "a symbol has two superscripts"),
        ("expected a token", "a command, `^` or `_` lacks its argument"),
        ("found as argument", "a command, `^` or `_` lacks its argument"),
        ("expected a delimiter", "`\\left`, `\\right` or `\\big` is not followed by a bracket"),
        ("alignment not allowed", "an `&` has no column to start"),
        ("empty control sequence", "a `\\` is followed by nothing"),
    ];
    if let Some((_, closing)) = fault.split_once("closed with ") {
        return format!("a closing {closing} is missing");
    }
    PLAIN.iter().find(|(sign, _)| fault.contains(sign)).map_or(fault, |(_, plain)| plain).to_owned()
}
