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

/// The web playground's tests hold what it copies as Rust to these files.
#[test]
fn the_web_playgrounds_rust_makes_three_characters() -> surefoot::Result<()> {
    use surefoot::prelude::*;

    let mut world = World::default();
    include!("../../../web/tests/snippets/walker.rs");
    include!("../../../web/tests/snippets/motor.rs");
    include!("../../../web/tests/snippets/floating.rs");
    assert_eq!(world.bodies().filter(|&(body, _)| world.character_status(body).is_ok()).count(), 3);
    Ok(())
}
