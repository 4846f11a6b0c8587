pub mod citation;
pub mod lean;
