//! The HTML document: its head, and the shell with the page inside it.

use leptos::prelude::*;

use super::{Frame, Shell};

impl Frame {
    pub(super) fn document(self, body: AnyView) -> AnyView {
        let language = self.language;
        let (shell_class, navigation) = match &self.shell {
            Shell::Public(visitor) => ("public", self.public_header(visitor)),
            Shell::Staff(shell) => (shell.class(), shell.view(language)),
        };
        let (head, other) = (self.head(), language.other());
        view! {
            <html lang=language.tag()>
                {head}
                <body class=format!("{shell_class} {}", if self.is_wide { "wide" } else { "narrow" })>
                    <a class="skip" href="#main">{language.say("skip")}</a>
                    {navigation}
                    <main id="main">
                        {self.done.map(|done| view! { <p class="notice good" role="status">{done}</p> })}
                        {body}
                    </main>
                    <footer>
                        <form method="post" action="/language">
                            <input type="hidden" name="next" value=self.here />
                            <button class="link" name="language" value=other.tag() lang=other.tag()>
                                {other.say("language-name")}
                            </button>
                        </form>
                    </footer>
                </body>
            </html>
        }
        .into_any()
    }

    /// Returns the page's address without its query.
    pub(super) fn path(&self) -> &str {
        self.here.split('?').next().unwrap_or_default()
    }

    fn head(&self) -> AnyView {
        let (assets, path) = (self.assets_path, self.path());
        let reload = |seconds: i64| {
            let (refresh, path) = (format!("{seconds}; url={path}"), path.to_owned());
            view! {
                <noscript><meta http-equiv="refresh" content=refresh /></noscript>
                <script async src=format!("{assets}/reload.js") data-seconds=seconds data-path=path></script>
            }
        };
        let script =
            |name| view! { <script type="module" src=format!("{assets}/{name}")></script> };
        let property = |(name, content): (&'static str, String)| {
            leptos::html::meta().attr("property", name).content(content)
        };
        let site_name = match (&self.shell, &self.brand) {
            (Shell::Staff(shell), _) => &shell.brand.name,
            (_, Some(brand)) => &brand.name,
            _ => "Dibs",
        };
        let title = match self.title == site_name {
            true => self.title.clone(),
            false => format!("{} · {site_name}", self.title),
        };
        // Set the title as HTML: as a child node, the text would be followed by a Leptos marker,
        // which `<title>` displays literally.
        let title = html_escape::encode_text(&title).into_owned();
        view! {
            <head>
                <meta charset="utf-8" />
                <meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover" />
                <title inner_html=title></title>
                {self.preview.iter().cloned().map(property).collect_view()}
                <link rel="icon" href=format!("{assets}/icon.svg") />
                <link rel="stylesheet" href=format!("{assets}/dibs.css") />
                {self.script.map(script)}
                {self.reload_seconds.map(reload)}
            </head>
        }
        .into_any()
    }
}
