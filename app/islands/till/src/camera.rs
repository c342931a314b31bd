//! Reads a QR code from the camera. It decodes the frames itself, since iPhones have no
//! `BarcodeDetector`.

use gloo_timers::future::TimeoutFuture;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{
    CanvasRenderingContext2d, HtmlButtonElement, HtmlCanvasElement, HtmlInputElement,
    HtmlVideoElement, MediaStream, MediaStreamConstraints, MediaStreamTrack, MediaTrackConstraints,
};

use crate::dom::{element, listen, show, window};

const FRAME_MS: u32 = 120;
/// Frames are decoded at these widths in turn. The smaller smooths away a screen's moiré.
const WIDTHS: [u32; 2] = [640, 360];

pub fn offer() {
    let Some(button) = element::<HtmlButtonElement>("scan") else { return };
    // Browsers give a camera only to HTTPS pages.
    show(if window().is_secure_context() { "scan" } else { "camera-needs-https" }, true);
    listen(&button, "click", |_| {
        spawn_local(async {
            show("scan", false);
            show("camera-failed", scan().await.is_none());
            show("camera", false);
            show("scan", true);
        });
    });
}

async fn scan() -> Option<()> {
    let (video, input): (HtmlVideoElement, HtmlInputElement) =
        (element("camera")?, element("code")?);
    let (rear, wanted) = (MediaTrackConstraints::new(), MediaStreamConstraints::new());
    rear.set_facing_mode(&"environment".into());
    wanted.set_video(&rear);
    let asked = window().navigator().media_devices().ok()?.get_user_media_with_constraints(&wanted);
    let stream: MediaStream = JsFuture::from(asked.ok()?).await.ok()?.unchecked_into();
    show("camera-failed", false);
    show("camera", true);
    video.set_muted(true);
    video.set_src_object(Some(&stream));
    let code = watch(&video, &stream).await;
    stream.get_tracks().iter().for_each(|track| track.unchecked_into::<MediaStreamTrack>().stop());
    input.set_value(&code?);
    input.form()?.submit().ok()
}

async fn watch(video: &HtmlVideoElement, stream: &MediaStream) -> Option<String> {
    JsFuture::from(video.play().ok()?).await.ok()?;
    let canvas: HtmlCanvasElement =
        window().document()?.create_element("canvas").ok()?.unchecked_into();
    let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
    for width in WIDTHS.into_iter().cycle().take_while(|_| stream.active()) {
        TimeoutFuture::new(FRAME_MS).await;
        let height = (width * video.video_height()).checked_div(video.video_width());
        let Some(height) = height else { continue };
        canvas.set_width(width);
        canvas.set_height(height);
        let (across, down) = (width.into(), height.into());
        context
            .draw_image_with_html_video_element_and_dw_and_dh(video, 0.0, 0.0, across, down)
            .ok()?;
        let pixels = context.get_image_data(0.0, 0.0, across, down).ok()?.data();
        if let Some(code) = decode(&pixels, width as usize, height as usize) {
            return Some(code);
        }
    }
    None
}

fn decode(rgba: &[u8], width: usize, height: usize) -> Option<String> {
    let green = |x: usize, y: usize| rgba[(y * width + x) * 4 + 1];
    let mut image = rqrr::PreparedImage::prepare_from_greyscale(width, height, green);
    image.detect_grids().iter().find_map(|grid| Some(grid.decode().ok()?.1))
}
