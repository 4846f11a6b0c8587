//! The theorems of a Lean source and the gaps in it, found without running Lean.

use std::ops::Range;

use super::lexer::{Token, tokens};

/// Real code nests a few namespaces. Without a bound, a file could make every theorem's name as long as itself.
const LONGEST_NAMESPACE: usize = 1000;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Scan {
    pub theorems: Vec<Theorem>,
    pub gaps: Vec<Gap>,
    /// Where `#exit` makes Lean stop reading.
    pub exit: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Theorem {
    /// With its namespaces, and without the `«»` that may quote a part.
    pub name: String,
    /// Of the keyword `theorem` or `lemma`.
    pub offset: usize,
    /// From the keyword to the end of the proof.
    pub span: Range<usize>,
    /// From the keyword to where the proof starts, as written.
    pub statement: String,
}

/// A place where the source asks to be trusted.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Gap {
    pub kind: GapKind,
    pub offset: usize,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum GapKind {
    Sorry,
    Admit,
    /// A declared axiom, by its full name.
    Axiom(String),
    NativeDecide,
}

impl Scan {
    /// The theorem with this full name, or else those whose names end with it.
    pub fn find(&self, name: &str) -> Vec<&Theorem> {
        let name = unquoted(name);
        let exact: Vec<_> = self.theorems.iter().filter(|theorem| theorem.name == name).collect();
        if !exact.is_empty() {
            return exact;
        }
        let suffix = format!(".{name}");
        self.theorems.iter().filter(|theorem| theorem.name.ends_with(&suffix)).collect()
    }
}

pub fn unquoted(name: &str) -> String {
    name.replace(['«', '»'], "")
}

pub fn scan(source: &str) -> Scan {
    let tokens = tokens(source);
    let (mut scan, mut scopes) = (Scan::default(), Scopes::default());
    for (at, token) in tokens.iter().enumerate() {
        let before = at.checked_sub(1).map(|before| tokens[before]);
        // After a dot, a keyword is only the name of a field or constructor.
        if before.is_some_and(|before| before.text == "." && before.end() == token.offset) {
            continue;
        }
        let next = tokens.get(at + 1).filter(|next| next.is_name());
        let on_same_line =
            || next.filter(|next| !source[token.end()..next.offset].contains('\n')).map(|next| next.text);
        let mut gap = |kind| scan.gaps.push(Gap { kind, offset: token.offset });
        match (token.text, next) {
            ("sorry" | "sorryAx", _) => gap(GapKind::Sorry),
            ("admit", _) => gap(GapKind::Admit),
            ("native_decide", _) => gap(GapKind::NativeDecide),
            ("native", _) if at >= 2 && tokens[at - 1].text == "+" && tokens[at - 2].text == "decide" => {
                gap(GapKind::NativeDecide);
            }
            ("axiom", Some(name)) => gap(GapKind::Axiom(scopes.qualify(name.text))),
            ("theorem" | "lemma", Some(name)) if declares(source, &tokens, at) => {
                scan.theorems.push(theorem(source, &tokens[at..], scopes.qualify(name.text)));
            }
            ("namespace", Some(name)) => scopes.open(Some(name.text), true),
            ("section", _) => scopes.open(on_same_line(), false),
            ("mutual", _) => scopes.open(None, false),
            ("end", _) => scopes.close(on_same_line()),
            ("#exit", _) => scan.exit = scan.exit.or(Some(token.offset)),
            _ => {}
        }
    }
    scan
}

/// The namespaces and sections that are open. Each part of a dotted name is a scope of its own.
#[derive(Default)]
struct Scopes {
    prefix: String,
    /// The length of the prefix outside each scope.
    outer: Vec<usize>,
}

impl Scopes {
    fn open(&mut self, name: Option<&str>, is_namespace: bool) {
        for part in name.unwrap_or_default().split('.') {
            self.outer.push(self.prefix.len());
            if is_namespace && self.prefix.len() + part.len() < LONGEST_NAMESPACE {
                self.prefix.extend([&unquoted(part), "."]);
            }
        }
    }

    fn close(&mut self, name: Option<&str>) {
        for _ in name.unwrap_or_default().split('.') {
            self.prefix.truncate(self.outer.pop().unwrap_or(0));
        }
    }

    fn qualify(&self, name: &str) -> String {
        name.strip_prefix("_root_.").map_or_else(|| format!("{}{}", self.prefix, unquoted(name)), unquoted)
    }
}

fn starts_line(source: &str, token: &Token) -> bool {
    let before = source[..token.offset].trim_end_matches([' ', '\t', '\u{feff}']);
    before.is_empty() || before.ends_with('\n') || before.ends_with("-/")
}

/// Whether the token opens a theorem. Without Mathlib, `lemma` is an ordinary name.
fn declares(source: &str, tokens: &[Token], at: usize) -> bool {
    let follows_modifier =
        || at > 0 && matches!(tokens[at - 1].text, "]" | "in" | "private" | "protected" | "public" | "nonrec");
    match tokens[at].text {
        "theorem" => true,
        "lemma" => starts_line(source, &tokens[at]) || follows_modifier(),
        _ => false,
    }
}

/// Whether the token starts another command, and so ends the one before it.
fn starts_command(source: &str, tokens: &[Token], at: usize) -> bool {
    const COMMANDS: &str = "def abbrev instance example axiom opaque structure class inductive namespace section end \
                            mutual variable universe attribute private protected public noncomputable nonrec partial \
                            unsafe macro macro_rules syntax elab notation infix infixl infixr prefix postfix #exit";
    let token = &tokens[at];
    let is_attribute = token.text == "@" && source[token.end()..].starts_with('[');
    // These are also tactics or terms, so they count only in the first column.
    let is_ambiguous = matches!(token.text, "open" | "set_option" | "local" | "scoped") || token.text.starts_with('#');
    declares(source, tokens, at)
        || (is_ambiguous && source[..token.offset].ends_with('\n'))
        || (starts_line(source, token) && (is_attribute || COMMANDS.split(' ').any(|command| command == token.text)))
}

/// Reads the declaration whose keyword is the first of `tokens`.
fn theorem(source: &str, tokens: &[Token], name: String) -> Theorem {
    let length = (2..tokens.len()).find(|&at| starts_command(source, tokens, at)).unwrap_or(tokens.len());
    let tokens = &tokens[..length];
    let offset = tokens[0].offset;
    let statement = &source[offset..tokens[statement_length(source, tokens) - 1].end()];
    Theorem { name, offset, span: offset..tokens[length - 1].end(), statement: statement.to_owned() }
}

/// How many tokens come before the `:=`, `where` or first `| pattern =>` that starts the proof.
fn statement_length(source: &str, tokens: &[Token]) -> usize {
    let (mut depth, mut bindings, mut in_match) = (0_usize, 0_usize, false);
    for (at, token) in tokens.iter().enumerate().skip(2) {
        let rest = &source[token.offset..];
        match token.text {
            "(" | "[" | "{" | "⟨" | "⦃" => depth += 1,
            ")" | "]" | "}" | "⟩" | "⦄" => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            "let" | "have" | "letI" | "haveI" => bindings += 1,
            "match" => in_match = true,
            ":" if rest.starts_with(":=") && bindings > 0 => bindings -= 1,
            ":" if rest.starts_with(":=") => return at,
            "|" if !in_match && rest.starts_with("| ") && starts_line(source, token) => return at,
            "where" => return at,
            _ => {}
        }
    }
    tokens.len()
}
