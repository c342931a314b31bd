//! What a mail server or a provider of texts said to a test message.

const MAX_CHARS: usize = 400;

#[derive(Clone)]
pub struct TestAnswer {
    pub is_accepted: bool,
    /// The server's own words, or the reason why it could not be reached.
    pub words: String,
}

impl TestAnswer {
    pub(crate) fn new(is_accepted: bool, words: &str) -> Self {
        Self { is_accepted, words: words.chars().take(MAX_CHARS).collect() }
    }
}
