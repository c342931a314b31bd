// Fakes a camera. Chromium plays a file of JPEG frames instead, and rereads it whenever the camera starts.
import { writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "@playwright/test";

const feed = join(process.env.SITE_FOLDER ?? tmpdir(), "camera.mjpeg");

export const cameraArguments = [
  "--use-fake-ui-for-media-stream",
  "--use-fake-device-for-media-stream",
  `--use-file-for-fake-video-capture=${feed}`,
];

/** Makes the fake camera show a screenshot of `phone`. */
export async function showToCamera(phone: Page): Promise<void> {
  // A video frame must have an even width.
  const clip = { x: 0, y: 0, width: 374, height: 720 };
  await writeFile(feed, await phone.screenshot({ type: "jpeg", quality: 60, clip }));
}
