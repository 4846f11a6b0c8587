#[derive(Debug, Clone, Default)]
pub struct Proofs;
