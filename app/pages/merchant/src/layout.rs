//! The frame of a shop's pages.

use dibs_engine::shops::StaffAuth;
use dibs_web::RequestContext;

use crate::kit::layout::{Frame, Section};

/// Starts a page of the back office. `title` is a message key.
pub fn frame(cx: &RequestContext, auth: &StaffAuth, section: Section, title: &str) -> Frame {
    Frame::staff(cx, auth, section, cx.language.say(title))
}
