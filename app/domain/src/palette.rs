//! The shades of a shop's colour in which its pages and its mail are drawn.

use crate::colour::Colour;

/// WCAG's least contrast for text, with a little to spare for a checker's rounding.
const MIN_CONTRAST: f64 = 4.6;
/// `--wash` in `style/1-tokens.css`, the background of each theme on which text reads worst.
const LIGHT_WASH: Colour = Colour::new(0xf1f3f6);
const DARK_WASH: Colour = Colour::new(0x252930);
/// `--surface` and `--page` of the dark theme.
const DARK_SURFACE: Colour = Colour::new(0x1b1e23);
const DARK_PAGE: Colour = Colour::new(0x111316);
/// How far a colour is brightened, in percent. More would turn the tint of a near black into a hue.
const MAX_BRIGHTNESS: u32 = 300;

#[derive(Clone, Copy, Debug)]
pub struct Palette {
    /// The colour of links and buttons. It is readable on `soft` and on the theme's backgrounds.
    pub accent: Colour,
    /// A faint fill.
    pub soft: Colour,
    /// The colour of text on `accent`.
    pub on_accent: Colour,
}

impl Palette {
    pub fn light(brand: Colour) -> Self {
        let soft = Colour::WHITE.mixed(brand, 9);
        let accent = readable(brand, Colour::BLACK, [soft, LIGHT_WASH]);
        Self { accent, soft, on_accent: Colour::WHITE }
    }

    pub fn dark(brand: Colour) -> Self {
        let soft = DARK_SURFACE.mixed(brand, 14);
        let backgrounds = [soft, DARK_WASH];
        // White greys a colour, so it is mixed in only where brightening is not enough.
        let shades = (100..=MAX_BRIGHTNESS).map_while(|percent| brand.brightened(percent));
        let mut bright = brand;
        for shade in shades {
            bright = shade;
            if reads_on(shade, backgrounds) {
                break;
            }
        }
        let accent = readable(bright, Colour::WHITE, backgrounds);
        Self { accent, soft, on_accent: DARK_PAGE }
    }
}

/// Mixes as little of `toward` into the brand's colour as makes it readable on the backgrounds.
fn readable(brand: Colour, toward: Colour, backgrounds: [Colour; 2]) -> Colour {
    let mut shades = (0..100).map(|percent| brand.mixed(toward, percent));
    shades.find(|shade| reads_on(*shade, backgrounds)).unwrap_or(toward)
}

fn reads_on(shade: Colour, backgrounds: [Colour; 2]) -> bool {
    backgrounds.iter().all(|it| shade.contrast(*it) >= MIN_CONTRAST)
}

/// Writes the style sheet that gives a page this colour in both themes.
pub fn style_sheet(brand: Colour) -> String {
    let tokens = |Palette { accent, soft, on_accent }| {
        format!("--accent:{accent};--accent-soft:{soft};--on-accent:{on_accent}")
    };
    let (light, dark) = (Palette::light(brand), Palette::dark(brand));
    format!(
        ":root{{{};--face:{}}}@media screen and (prefers-color-scheme:dark){{:root{{{}}}}}\n",
        tokens(light),
        light.accent,
        tokens(dark)
    )
}

/// Returns the file name under which a colour's style sheet is served.
pub fn sheet_name(brand: Colour) -> String {
    format!("brand-{}.css", brand.to_string().trim_start_matches('#'))
}

/// Returns the colour whose style sheet has this file name.
pub fn colour_of_sheet(name: &str) -> Option<Colour> {
    let colour = Colour::parse(name.strip_prefix("brand-")?.strip_suffix(".css")?).ok()?;
    (sheet_name(colour) == name).then_some(colour)
}
