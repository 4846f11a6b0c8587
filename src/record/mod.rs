pub mod audit;
pub mod bill;
pub mod paper;
