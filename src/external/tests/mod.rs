mod looking_up;
mod reading;

#[path = "../../../tests/support/registry.rs"]
mod registry;
