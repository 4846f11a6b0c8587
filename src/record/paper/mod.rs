//! Papers, as sweeps and notes hold them.
