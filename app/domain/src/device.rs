//! The plain names of a browser and its platform, by which a person tells their sessions apart.

/// Each browser's mark in a `User-Agent` header, and its name. Most also claim to be Chrome or
/// Safari, so the first match counts.
const BROWSERS: &[(&str, &str)] = &[
    ("MicroMessenger/", "WeChat"),
    ("AlipayClient/", "Alipay"),
    ("QQBrowser/", "QQ Browser"),
    ("UCBrowser/", "UC Browser"),
    ("HuaweiBrowser/", "Huawei Browser"),
    ("SamsungBrowser/", "Samsung Internet"),
    ("Edg/", "Edge"),
    ("EdgA/", "Edge"),
    ("EdgiOS/", "Edge"),
    ("OPR/", "Opera"),
    ("Firefox/", "Firefox"),
    ("FxiOS/", "Firefox"),
    ("Chrome/", "Chrome"),
    ("CriOS/", "Chrome"),
    ("Safari/", "Safari"),
    ("curl/", "curl"),
];

/// The same for platforms. An iPhone also claims to be a Mac, and Android to be Linux.
const PLATFORMS: &[(&str, &str)] = &[
    ("iPhone", "iPhone"),
    ("iPad", "iPad"),
    ("Harmony", "HarmonyOS"),
    ("Android", "Android"),
    ("Windows", "Windows"),
    ("CrOS", "ChromeOS"),
    ("Macintosh", "Mac"),
    ("Linux", "Linux"),
];

/// What a session was opened with. Its names come from the lists above, so nothing that a caller
/// sent is stored or shown.
#[derive(Clone, Copy, Debug, Default)]
pub struct Device {
    pub browser: Option<&'static str>,
    pub platform: Option<&'static str>,
}

impl Device {
    pub fn from_user_agent(header: &str) -> Self {
        let first_in = |marks: &'static [(&'static str, &'static str)]| {
            marks.iter().find(|(mark, _)| header.contains(mark)).map(|(_, name)| *name)
        };
        Self { browser: first_in(BROWSERS), platform: first_in(PLATFORMS) }
    }
}
