//! What the forms on a distribution's page post.

use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Posted {
    pub command: String,
    pub sheet: String,
    pub column: String,
    pub send_at: String,
    pub notify: Option<String>,
    pub text: Option<String>,
    pub version: Option<String>,
}
