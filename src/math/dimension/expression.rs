//! The dimensions of an expression made of numbers, symbols, `+ - * /`, `**` and brackets.

use serde_json::Value;

use super::dims::{Dims, whole};

const MAX_DEPTH: usize = 64;
const MAX_QUOTED_CHARS: usize = 40;
pub const ENERGY_DOUBT: &str = "they agree only if E is read as M·L²·T⁻², and cards keep E as an axis of its own";

/// Why an expression has no dimensions to report.
#[derive(Debug, PartialEq, Eq)]
pub enum Fault {
    /// It adds unlike terms, whatever its other parts may mean.
    Wrong(String),
    Undecided(String),
}

#[derive(Debug, Clone, Copy)]
pub struct Quantity {
    pub dims: Dims,
    /// Its value, if it is made of numbers alone.
    constant: Option<f64>,
}

impl Quantity {
    /// Zero has whatever dimensions are asked of it.
    pub fn is_zero(self) -> bool {
        self.constant == Some(0.0)
    }
}

/// `symbols` maps each name to its dimensions.
pub fn derive(text: &str, symbols: &Value) -> Result<Quantity, Fault> {
    let mut parser = Parser { rest: text, symbols, depth: 0, wrong: None, doubt: None };
    let quantity = parser.sum()?;
    if !parser.rest.trim().is_empty() {
        return Err(parser.unreadable());
    }
    match (parser.wrong, quantity) {
        (Some(why), _) => Err(Fault::Wrong(why)),
        (None, Some(quantity)) => Ok(quantity),
        (None, None) => Err(Fault::Undecided(parser.doubt.unwrap_or_default())),
    }
}

/// An error ends the reading. `None` is a part whose dimensions are unknown; reading goes on past it.
type Part = Result<Option<Quantity>, Fault>;

struct Parser<'t> {
    rest: &'t str,
    symbols: &'t Value,
    depth: usize,
    wrong: Option<String>,
    /// Why the first unknown part is unknown.
    doubt: Option<String>,
}

impl<'t> Parser<'t> {
    fn sum(&mut self) -> Part {
        let (mut total, first) = self.spelled(Self::product)?;
        let mut model = total.filter(|term| !term.is_zero()).map(|term| (term.dims, first));
        while let Some(sign) = self.sign() {
            let (mut term, text) = self.spelled(Self::product)?;
            if let Some(Quantity { dims, .. }) = term.filter(|term| !term.is_zero()) {
                let (expected, model_text) = *model.get_or_insert((dims, text));
                if dims != expected {
                    let terms = format!("{} is {expected} but {} is {dims}", quoted(model_text), quoted(text));
                    if dims.is_physically(expected) {
                        self.doubt(|| format!("{terms}: {ENERGY_DOUBT}"));
                    } else {
                        self.wrong.get_or_insert(format!("unlike terms are added: {terms}"));
                    }
                    term = None;
                }
            }
            total = total.zip(term).map(|(total, term)| Quantity {
                dims: model.map_or(total.dims, |(dims, _)| dims),
                constant: total.constant.zip(term.constant).map(|(total, term)| total + sign * term),
            });
        }
        Ok(total)
    }

    fn product(&mut self) -> Part {
        let mut product = self.factor()?;
        while let Some(exponent) = self.either(("*", 1), ("/", -1)) {
            product = product.zip(self.factor()?).and_then(|(left, right)| {
                let dims = right.dims.power(exponent).and_then(|right| left.dims.times(right));
                let constant = match (left.constant, right.constant) {
                    (_, Some(0.0)) if exponent < 0 => return self.doubt(|| "the expression divides by zero".into()),
                    (Some(0.0), _) | (_, Some(0.0)) => Some(0.0),
                    (left, right) => left.zip(right).map(|(a, b)| if exponent < 0 { a / b } else { a * b }),
                };
                self.quantity(dims, constant)
            });
        }
        Ok(product)
    }

    /// A sign binds less tightly than `**`, which groups from the right.
    fn factor(&mut self) -> Part {
        if self.depth == MAX_DEPTH {
            return Err(Fault::Undecided("the expression is nested too deeply".into()));
        }
        self.depth += 1;
        let factor = match self.sign() {
            Some(sign) => self.factor()?.map(|inner| Quantity { constant: inner.constant.map(|c| sign * c), ..inner }),
            None => self.power()?,
        };
        self.depth -= 1;
        Ok(factor)
    }

    fn power(&mut self) -> Part {
        let base = self.atom()?;
        if !self.eat("**") {
            return Ok(base);
        }
        let (exponent, text) = self.spelled(Self::factor)?;
        Ok(match exponent.and_then(|exponent| whole(exponent.constant?)) {
            Some(n) => base.and_then(|base| self.quantity(base.dims.power(n), base.constant.map(|c| c.powi(n)))),
            None => self.doubt(|| format!("only whole powers are checked, and one is {}", quoted(text))),
        })
    }

    fn atom(&mut self) -> Part {
        if self.eat("(") {
            let inner = self.sum()?;
            return if self.eat(")") { Ok(inner) } else { Err(self.unreadable()) };
        }
        if let Some(number) = self.number() {
            return Ok(self.quantity(Some(Dims::default()), Some(number)));
        }
        let length = self.rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(self.rest.len());
        let (name, rest) = self.rest.split_at(length);
        if name.is_empty() {
            return Err(self.unreadable());
        }
        self.rest = rest;
        if self.eat("(") {
            return self.call(name);
        }
        Ok(match self.symbols.get(name).map(Dims::from_json) {
            Some(Some(dims)) => Some(Quantity { dims, constant: None }),
            Some(None) => self.doubt(|| format!("the dimensions of {} cannot be read", quoted(name))),
            None => self.doubt(|| format!("{} is not declared in `symbols`", quoted(name))),
        })
    }

    fn call(&mut self, function: &str) -> Part {
        self.doubt(|| format!("{} is a function, and functions are not checked", quoted(function)));
        while !self.eat(")") {
            self.sum()?;
            self.eat(",");
        }
        Ok(None)
    }

    fn number(&mut self) -> Option<f64> {
        let digits = |text: &str| text.bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b'.').count();
        let mut length = Some(digits(self.rest)).filter(|length| *length > 0)?;
        if let Some(exponent) = self.rest[length..].strip_prefix(['e', 'E']) {
            let unsigned = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
            if digits(unsigned) > 0 {
                length = self.rest.len() - unsigned.len() + digits(unsigned);
            }
        }
        let number = self.rest[..length].parse().ok()?;
        self.rest = &self.rest[length..];
        Some(number)
    }

    /// A part, with the text from which it was read.
    fn spelled(&mut self, read: fn(&mut Self) -> Part) -> Result<(Option<Quantity>, &'t str), Fault> {
        let start = self.rest;
        let part = read(self)?;
        Ok((part, start[..start.len() - self.rest.len()].trim()))
    }

    fn sign(&mut self) -> Option<f64> {
        self.either(("+", 1.0), ("-", -1.0))
    }

    fn either<T>(&mut self, one: (&str, T), other: (&str, T)) -> Option<T> {
        [one, other].into_iter().find_map(|(token, meaning)| self.eat(token).then_some(meaning))
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn quantity(&mut self, dims: Option<Dims>, constant: Option<f64>) -> Option<Quantity> {
        dims.map(|dims| Quantity { dims, constant }).or_else(|| self.doubt(|| "a power is too large".into()))
    }

    fn doubt(&mut self, why: impl FnOnce() -> String) -> Option<Quantity> {
        self.doubt.get_or_insert_with(why);
        None
    }

    fn unreadable(&self) -> Fault {
        Fault::Undecided(match self.rest.trim() {
            "" => "the expression ends too soon".into(),
            rest if rest.starts_with('^') => "the expression has a `^`, and powers are written `**`".into(),
            rest => format!("the expression cannot be read from {}", quoted(rest)),
        })
    }
}

fn quoted(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED_CHARS) {
        Some((end, _)) => format!("`{}…`", &text[..end]),
        None => format!("`{text}`"),
    }
}
