//! TeX as Unicode, and the dimensions of an expression.
