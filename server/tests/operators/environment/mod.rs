//! Tests that Dibs works among machines, browsers and shops that are not like its developers'.

mod cookies;
mod places;
mod privileges;
mod zones;
