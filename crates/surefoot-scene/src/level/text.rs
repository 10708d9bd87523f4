//! Turning bytes of unknown encoding into text.

use std::borrow::Cow;

/// Decodes UTF-8 or UTF-16, and drops a byte-order mark and trailing padding.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    const PADDING: [char; 2] = ['\0', '\u{1a}'];
    // Both formats begin with ASCII, so a zero byte gives away UTF-16 that has no mark.
    let text = match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => utf8(rest),
        [0xFF, 0xFE, rest @ ..] | rest @ [_, 0, ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] | rest @ [0, ..] => utf16(rest, u16::from_be_bytes),
        _ => utf8(bytes),
    };
    match text {
        Cow::Borrowed(text) => Cow::Borrowed(text.trim_end_matches(PADDING)),
        Cow::Owned(mut text) => {
            text.truncate(text.trim_end_matches(PADDING).len());
            Cow::Owned(text)
        }
    }
}

/// Stray bytes are taken as Latin-1: one replacement character for all would merge distinct names.
fn utf8(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().copied().map(char::from));
    }
    Cow::Owned(text)
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Cow<'static, str> {
    let units = bytes.as_chunks().0.iter().copied().map(unit);
    char::decode_utf16(units).map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}
