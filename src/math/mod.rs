//! TeX as Unicode, and the dimensions of an expression.

mod dimension;
mod glyph;
mod tex;

pub use self::{
    dimension::{DimensionOutcome, Dims, dimension_checks},
    tex::{tex_problem, to_unicode},
};

/// The same cases on every run, and as many as `PROPTEST_CASES` asks for.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
