//! Splitting OBJ text into statements.

use std::borrow::Cow;

/// One line, or several joined by backslashes, without its comment.
pub(super) struct Statement<'a> {
    /// The number of the first line, from 1.
    pub(super) line: usize,
    pub(super) keyword: &'a str,
    pub(super) arguments: Cow<'a, str>,
    /// The text stops in this statement, without a line break.
    pub(super) unfinished: bool,
}

pub(super) struct Statements<'a> {
    rest: &'a str,
    line: usize,
    unfinished: bool,
}

impl<'a> Statements<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { rest: text, line: 0, unfinished: false }
    }

    fn next_line(&mut self) -> &'a str {
        let end = self.rest.bytes().position(|byte| byte == b'\n' || byte == b'\r');
        let (line, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or("");
        self.line += 1;
        self.unfinished = end.is_none();
        // Files that were joined end to end have a byte-order mark at each seam.
        line.trim_start_matches('\u{feff}').trim()
    }
}

impl<'a> Iterator for Statements<'a> {
    type Item = Statement<'a>;

    fn next(&mut self) -> Option<Statement<'a>> {
        if self.rest.is_empty() {
            return None;
        }
        let text = self.next_line();
        let line = self.line;
        let end = text.find(|c: char| c.is_whitespace() || c == '#' || c == '\\');
        let (keyword, rest) = text.split_at(end.unwrap_or(text.len()));
        let is_geometry = matches!(keyword, "v" | "f");

        let mut part = without_comment(rest, keyword);
        let mut joined = String::new();
        while let Some(start) = before_continuation(part, is_geometry) {
            joined.extend([start.trim(), " "]);
            part = without_comment(self.next_line(), keyword);
        }
        let arguments =
            if joined.is_empty() { part.trim().into() } else { (joined + part).trim().to_owned().into() };
        Some(Statement { line, keyword, arguments, unfinished: self.unfinished })
    }
}

fn without_comment<'a>(text: &'a str, keyword: &str) -> &'a str {
    // 3ds Max calls its materials `Material #25`, and other tools `stone#2`.
    let is_in_name = |at: usize| {
        matches!(keyword, "usemtl" | "o" | "g")
            && (text[at + 1..].starts_with(|c: char| c.is_ascii_digit())
                || !text[..at].ends_with(char::is_whitespace))
    };
    let comment = text.match_indices('#').map(|(at, _)| at).find(|&at| !is_in_name(at));
    text[..comment.unwrap_or(text.len())].trim_end()
}

/// A name may end in a backslash of its own: a Windows folder does, and so does some Shift JIS.
fn before_continuation(text: &str, is_geometry: bool) -> Option<&str> {
    text.strip_suffix('\\').filter(|start| is_geometry || start.ends_with(char::is_whitespace))
}
