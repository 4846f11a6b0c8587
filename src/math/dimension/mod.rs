//! Whether the dimensions in a card agree.

mod dims;
mod expression;

#[cfg(test)]
mod tests;

use serde_json::Value;

pub use self::dims::Dims;
use self::expression::{ENERGY_DOUBT, Fault, derive};
use crate::document::ValueRef;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DimensionCheck {
    /// The field at which a finding should point.
    pub field: Vec<String>,
    /// What was checked: the expression, or the labels of the two sides.
    pub subject: String,
    pub outcome: DimensionOutcome,
}

/// Each outcome carries a sentence: what was found, or why nothing could be.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum DimensionOutcome {
    Holds(String),
    Fails(String),
    Unchecked(String),
}

impl From<Fault> for DimensionOutcome {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Wrong(why) => Self::Fails(why),
            Fault::Undecided(why) => Self::Unchecked(why),
        }
    }
}

/// One check for `checks.dimensional` and one for `formula`, where the card has them.
pub fn dimension_checks(card: &ValueRef) -> Vec<DimensionCheck> {
    let sides = card["checks"].get("dimensional").map(|sides| check_sides(&sides.to_value()));
    sides.into_iter().chain(card.get("formula").map(|formula| check_formula(&formula.to_value()))).collect()
}

impl DimensionCheck {
    fn new(field: &[&str], subject: &str, outcome: Result<DimensionOutcome, Fault>) -> Self {
        let field = field.iter().map(|&key| key.to_owned()).collect();
        Self { field, subject: subject.to_owned(), outcome: outcome.unwrap_or_else(Into::into) }
    }
}

/// A formula declares no other side, so all that can fail is a sum within it.
fn check_formula(formula: &Value) -> DimensionCheck {
    let outcome = text_of_expression(formula).and_then(|text| derive(text, &formula["symbols"]));
    let outcome = outcome.map(|found| DimensionOutcome::Holds(format!("the expression is {} throughout", found.dims)));
    DimensionCheck::new(&["formula", "expr"], formula["expr"].as_str().unwrap_or("formula"), outcome)
}

fn check_sides(sides: &Value) -> DimensionCheck {
    let label = |key, otherwise| sides[key].as_str().unwrap_or(otherwise);
    if sides.get("expr").is_some() {
        return DimensionCheck::new(
            &["checks", "dimensional", "expr"],
            label("expr", "right side"),
            derived_sides(sides),
        );
    }
    let outcome = declared(sides, "lhsDims").and_then(|left| {
        let right = declared(sides, "rhsDims")?;
        Ok(compare(left, right, "the right side", format!("both sides are declared {left}")))
    });
    let subject = format!("{} = {}", label("lhsLabel", "left side"), label("rhsLabel", "right side"));
    DimensionCheck::new(&["checks", "dimensional", "rhsDims"], &subject, outcome)
}

/// An expression takes the place of `rhsDims`, which is only its author's word.
fn derived_sides(sides: &Value) -> Result<DimensionOutcome, Fault> {
    let found = derive(text_of_expression(sides)?, &sides["symbols"])?;
    let left = declared(sides, "lhsDims")?;
    let right = if found.is_zero() { left } else { found.dims };
    let stale = declared(sides, "rhsDims").ok().filter(|declared| !declared.is_physically(right));
    let remark = stale.map(|declared| format!(", though `rhsDims` says {declared}")).unwrap_or_default();
    Ok(compare(left, right, "the expression", format!("both sides are {left}{remark}")))
}

fn compare(left: Dims, right: Dims, right_name: &str, agreement: String) -> DimensionOutcome {
    let sides = || format!("the left side is {left} but {right_name} is {right}");
    if left == right {
        DimensionOutcome::Holds(agreement)
    } else if left.is_physically(right) {
        DimensionOutcome::Unchecked(format!("{}: {ENERGY_DOUBT}", sides()))
    } else {
        DimensionOutcome::Fails(sides())
    }
}

fn text_of_expression(holder: &Value) -> Result<&str, Fault> {
    holder["expr"].as_str().ok_or_else(|| Fault::Undecided("`expr` is missing or is not text".into()))
}

fn declared(sides: &Value, key: &str) -> Result<Dims, Fault> {
    Dims::from_json(&sides[key]).ok_or_else(|| Fault::Undecided(format!("`{key}` is missing or cannot be read")))
}
