//! Looking citations up at arXiv and doi.org.
