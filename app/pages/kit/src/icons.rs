//! The icon set: outlines on a grid of 24, in the colour of the text around them.

use leptos::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Icon {
    Alert,
    Back,
    Bag,
    Bolt,
    Check,
    Clock,
    Dice,
    Download,
    Forward,
    Gift,
    History,
    Home,
    Key,
    Mail,
    People,
    Person,
    Pin,
    Plus,
    Receipt,
    Repeat,
    Scan,
    Search,
    Send,
    Shop,
    Sliders,
    Tag,
    Ticket,
    Wallet,
}

impl Icon {
    /// Renders the icon. Screen readers skip it, so it needs words beside it.
    pub fn view(self) -> AnyView {
        view! { <svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=self.outline() /></svg> }
            .into_any()
    }

    #[rustfmt::skip]
    fn outline(self) -> &'static str {
        match self {
            Self::Alert => "M12 4 2.5 20h19zM12 10v4.5M12 17.2v.1",
            Self::Back => "m14.5 6-6 6 6 6",
            Self::Bag => "M5 8h14l1 12H4zM9 11V7a3 3 0 0 1 6 0v4",
            Self::Bolt => "M13 3 5 13.5h6L10.5 21 19 10h-6z",
            Self::Check => "m5 12.5 4.5 4.5L19 7.5",
            Self::Clock => "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 7.5V12l3 2",
            Self::Dice => "M7 4h10a3 3 0 0 1 3 3v10a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3zM8.5 8.5v.1M15.5 8.5v.1M12 12v.1M8.5 15.5v.1M15.5 15.5v.1",
            Self::Download => "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
            Self::Forward => "m9.5 6 6 6-6 6",
            Self::Gift => "M4 8h16v4H4zM5.5 12v8h13v-8M12 8v12M12 8c-5 0-5-4.5-2.5-4.5S12 8 12 8zm0 0c5 0 5-4.5 2.5-4.5S12 8 12 8z",
            Self::History => "M4 12a8 8 0 1 0 2.5-5.8L4 8.5M4 4v4.5h4.5M12 8v4l3 2",
            Self::Home => "m3.5 11 8.5-7 8.5 7M5.5 9.5V20H10v-5.5h4V20h4.5V9.5",
            Self::Key => "M8 11.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM11.3 12.7 20 4M16.5 7.5l3 3",
            Self::Mail => "M3.5 6h17v12h-17zM4 7l8 6 8-6",
            Self::People => "M9.5 4.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7zM3 20c0-7 13-7 13 0M16 5a3.5 3.5 0 0 1 0 6.2M18.5 15c1.5.8 2.5 2.5 2.5 5",
            Self::Person => "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM4.5 20.5c0-7.5 15-7.5 15 0",
            Self::Pin => "M12 21c-4.5-4.5-7-7.5-7-11a7 7 0 0 1 14 0c0 3.5-2.5 6.5-7 11zM12 7.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
            Self::Plus => "M12 5v14M5 12h14",
            Self::Receipt => "M5.5 3.5h13v17l-3.25-2-3.25 2-3.25-2-3.25 2zM9 8.5h6M9 12.5h6",
            Self::Repeat => "M4 11.5V10a3 3 0 0 1 3-3h13M17 4l3 3-3 3M20 12.5V14a3 3 0 0 1-3 3H4M7 20l-3-3 3-3",
            Self::Scan => "M4 8.5V4h4.5M15.5 4H20v4.5M20 15.5V20h-4.5M8.5 20H4v-4.5M7.5 12h9",
            Self::Search => "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.3 15.3 20 20",
            Self::Send => "M20.5 3.5 3.5 10l7 3.5 3.5 7zM10.5 13.5l10-10",
            Self::Shop => "M5.5 4h13l2 5a2.83 2.83 0 0 1-5.66 0 2.83 2.83 0 0 1-5.68 0A2.83 2.83 0 0 1 3.5 9zM5 12v8h14v-8M10 20v-4.5h4V20",
            Self::Sliders => "M4 7h9M18 7h2M4 17h2M11 17h9M15.5 4.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zM8.5 14.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
            Self::Tag => "M4 4h7.5l9 9-7.5 7.5-9-9zM8.3 8.3v.1",
            Self::Ticket => "M3 6h18v3.5a2.5 2.5 0 0 0 0 5V18H3v-3.5a2.5 2.5 0 0 0 0-5zM14.5 6v2M14.5 11v2M14.5 16v2",
            Self::Wallet => "M18 8V4.5H5.75a1.75 1.75 0 0 0 0 3.5H20v11.5H6a2 2 0 0 1-2-2V6.25M16 13.7v.1",
        }
    }
}
