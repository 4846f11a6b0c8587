//! A review receipt: which model saw which files, and the hash of what it answered.

use crate::{base::RelPath, document::ValueRef};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Receipt {
    pub model: String,
    pub answer_path: String,
    pub answer_sha256: String,
    pub context_files: Vec<RelPath>,
    /// Set on a continuation.
    pub previous_answer: Option<String>,
}

impl Receipt {
    pub fn of(value: &ValueRef) -> Self {
        Self {
            model: value["model"].text().into(),
            answer_path: value["answer_path"].text().into(),
            answer_sha256: value["answer_sha256"].text().into(),
            context_files: value["context_files"].texts().filter_map(|(_, path)| RelPath::new(path).ok()).collect(),
            previous_answer: value["previous_answer_path"].as_str().map(String::from),
        }
    }

    pub fn answer(&self) -> Option<RelPath> {
        RelPath::new(&self.answer_path).ok()
    }

    pub fn is_primary(&self) -> bool {
        self.previous_answer.is_none()
    }

    pub fn continues(&self, earlier: &Self) -> bool {
        let previous = self.previous_answer.as_deref().and_then(|path| RelPath::new(path).ok());
        previous.is_some() && previous == earlier.answer()
    }
}
