//! The ratios as a bar chart in SVG.

use super::figure;
use crate::{Comparison, Scene};

const WIDTH: f64 = 640.0;
const ROW: f64 = 30.0;
/// Room for the names on the left and the figures on the right.
const SIDE: f64 = 110.0;

/// One bar for each scene, against its fastest peer.
pub(super) fn chart(results: &[(Scene, Comparison)]) -> String {
    let bars = results.iter().filter_map(|(scene, comparison)| {
        comparison.fastest_peer().map(|peer| (scene.name(), peer.engine, comparison.ratio(peer)))
    });
    let longest = bars.clone().map(|(.., ratio)| ratio).fold(1.0, libm::fmax);
    let (scale, height) = ((WIDTH - 2.0 * SIDE) / longest, ROW * (results.len() as f64 + 2.0));
    let mut lines = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" font-family="sans-serif" font-size="14">"#
        ),
        format!(r#"<rect width="{WIDTH}" height="{height}" fill="white"/>"#),
        format!(
            r#"<text x="{SIDE}" y="22" font-weight="bold">Times as fast as the fastest peer; the line is level with it</text>"#
        ),
    ];
    for ((name, peer, ratio), row) in bars.zip(1..) {
        let (top, length) = (ROW * f64::from(row) + 8.0, ratio * scale);
        let label_at = SIDE + libm::fmax(length, scale) + 8.0;
        lines.push(format!(r#"<text x="{}" y="{}" text-anchor="end">{name}</text>"#, SIDE - 8.0, top + 15.0));
        lines.push(format!(
            r#"<rect x="{SIDE}" y="{top}" width="{length:.1}" height="20" fill="steelblue"/>"#
        ));
        lines.push(format!(
            r#"<text x="{label_at:.1}" y="{}">{} × {peer}</text>"#,
            top + 15.0,
            figure(ratio)
        ));
    }
    lines.push(format!(
        r#"<path d="M{:.1} {ROW}V{}" stroke="black" stroke-dasharray="3"/>"#,
        SIDE + scale,
        height - 16.0
    ));
    lines.join("\n") + "\n</svg>\n"
}
