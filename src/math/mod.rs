//! TeX as Unicode, and the dimensions of an expression.

mod dimension;
mod glyph;
mod tex;

pub use self::{
    dimension::{DimensionOutcome, Dims, dimension_checks},
    tex::{tex_problem, to_unicode},
};
