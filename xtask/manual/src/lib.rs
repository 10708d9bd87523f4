//! Runs the samples in the README and the manual. A published crate cannot reach outside its folder to do so.

macro_rules! pages {
    ($($module:ident: $path:literal,)*) => {
        $(
            #[cfg(doctest)]
            #[doc = include_str!(concat!("../../../", $path))]
            mod $module {}
        )*

        #[cfg(test)]
        const PAGES: &[&str] = &[$($path),*];
    };
}

pages! {
    readme: "README.md",
    bodies: "docs/bodies.md",
    file_formats: "docs/file-formats.md",
    floating: "docs/floating.md",
    getting_started: "docs/getting-started.md",
    kinematic: "docs/kinematic.md",
    layers: "docs/layers.md",
    mechanisms: "docs/mechanisms.md",
    motor: "docs/motor.md",
    movement: "docs/movement.md",
    networking: "docs/networking.md",
    recipes: "docs/recipes.md",
    rollback: "docs/rollback.md",
}

#[test]
fn no_page_with_a_sample_is_left_out() {
    for file in
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs")).unwrap().map(Result::unwrap)
    {
        let page = format!("docs/{}", file.file_name().display());
        let has_sample =
            page.ends_with(".md") && std::fs::read_to_string(file.path()).unwrap().contains("```rust");
        // The plugin runs its own page.
        assert!(!has_sample || PAGES.contains(&&*page) || page == "docs/bevy.md", "{page}");
    }
}
