//! The HTML document: its head, and the shell with the page inside it.

use dibs_domain::palette;
use leptos::prelude::*;

use super::{Frame, Shell, public_shell};

impl Frame {
    pub(super) fn document(self, body: AnyView) -> AnyView {
        let language = self.language;
        let (shell_class, navigation) = match &self.shell {
            Shell::Public(visitor) => (
                "public",
                public_shell::header(language, self.path(), self.brand.as_ref(), visitor),
            ),
            Shell::Staff(shell) => (shell.class(), shell.view(language)),
            Shell::Embed => return self.embed_document(body),
        };
        let (head, test_notice, other) = (self.head(), self.test_notice(), language.other());
        // Where the header leads to the shop, the footer leads to the front page.
        let credit = self.brand.is_some().then(|| view! { <a class="link" href="/">"Dibs"</a> });
        view! {
            <html lang=language.tag()>
                {head}
                <body class=format!("{shell_class} {}", if self.is_wide { "wide" } else { "narrow" })>
                    <a class="skip" href="#main">{language.say("skip")}</a>
                    {navigation}
                    <main id="main">
                        {test_notice}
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
                        {credit}
                    </footer>
                </body>
            </html>
        }
        .into_any()
    }

    /// Returns the page's address without its query.
    fn path(&self) -> &str {
        self.here.split('?').next().unwrap_or_default()
    }

    /// Returns the Open Graph properties, with the shop's logo for a page that has no picture.
    fn properties(&self) -> Vec<(&'static str, String)> {
        let mut properties = self.preview.clone();
        if let Some(brand) = &self.brand {
            let has_picture = properties.iter().any(|(name, _)| *name == "og:image");
            let (logo, url) =
                (brand.logo.as_ref().filter(|_| !has_picture), &self.site.settings.public_url);
            properties.extend(logo.map(|path| ("og:image", format!("{url}{path}"))));
            properties.push((
                "og:site_name",
                match brand.is_test {
                    true => self
                        .language
                        .fill("test-shop-named", &[("shop", brand.name.as_str().into())]),
                    false => brand.name.clone(),
                },
            ));
        }
        properties
    }

    pub(super) fn head(&self) -> AnyView {
        let is_embed = matches!(self.shell, Shell::Embed);
        // The embed reloads with its query, which may name its language.
        let path = if is_embed { self.here.as_str() } else { self.path() };
        let assets = self.site.settings.assets_path;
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
        let brand = self.shown_brand();
        let robots =
            self.is_of_test_shop().then(|| view! { <meta name="robots" content="noindex" /> });
        let site_name = brand.map_or("Dibs", |brand| brand.name.as_str());
        let icon = brand.and_then(|brand| brand.logo.clone());
        let colours = self.brand.as_ref().and_then(|brand| brand.colour).map(|colour| {
            let href = format!("{assets}/{}", palette::sheet_name(colour));
            view! { <link rel="stylesheet" href=href /> }
        });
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
                {robots}
                {is_embed.then(|| leptos::html::base().target("_blank"))}
                {self.properties().into_iter().map(property).collect_view()}
                <link rel="icon" href=icon.unwrap_or_else(|| format!("{assets}/icon.svg")) />
                <link rel="stylesheet" href=format!("{assets}/dibs.css") />
                {colours}
                {self.script.map(script)}
                {self.answers_form.then_some("posted.js").map(script)}
                {self.reload_seconds.map(reload)}
            </head>
        }
        .into_any()
    }
}
