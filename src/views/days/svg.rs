//! The few shapes that the web page is drawn with.

/// The width of every drawing, in its own units: about a phone's width in pixels.
pub const WIDTH: usize = 336;

pub fn svg(label: &str, height: usize, body: &str) -> String {
    format!(r#"<svg role="img" aria-label="{label}" viewBox="0 0 {WIDTH} {height}">{body}</svg>"#)
}

pub fn rect([x, y, width, height]: [usize; 4], class: &str) -> String {
    format!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" class="{class}"/>"#)
}

pub fn text(x: usize, y: usize, class: &str, words: &str) -> String {
    format!(r#"<text x="{x}" y="{y}" class="{class}">{words}</text>"#)
}
