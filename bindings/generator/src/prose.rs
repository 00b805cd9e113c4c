//! Turns Rust's documentation into another language's.

const WIDTH: usize = 110;

/// The lines of a text without its examples and links. `rename` is given each name in backticks, without its path.
pub fn lines(doc: &str, rename: &dyn Fn(&str) -> String) -> Vec<String> {
    let without_examples: String = doc.split("```").step_by(2).collect();
    let mut lines = Vec::new();
    for paragraph in without_examples.split("\n\n").map(str::trim).filter(|paragraph| !paragraph.is_empty()) {
        let code = |(place, text): (usize, &str)| match text.rsplit("::").next().unwrap_or(text) {
            _ if place % 2 == 0 => text.to_owned(),
            name if name.chars().all(|letter| letter.is_alphanumeric() || letter == '_') => {
                format!("`{}`", rename(name))
            }
            _ => format!("`{text}`"),
        };
        let text: String = unlinked(paragraph).split('`').enumerate().map(code).collect();
        lines.extend((!lines.is_empty()).then(String::new));
        lines.push(String::new());
        for word in text.split_whitespace() {
            match lines.last_mut() {
                Some(line) if line.is_empty() => line.push_str(word),
                Some(line) if line.chars().count() + word.chars().count() < WIDTH => *line = format!("{line} {word}"),
                _ => lines.push(word.into()),
            }
        }
    }
    lines
}

/// Leaves the words of each link. Brackets within backticks are code, and stay.
fn unlinked(text: &str) -> String {
    let (mut plain, mut in_code, mut letters) = (String::new(), false, text.chars().peekable());
    while let Some(letter) = letters.next() {
        in_code ^= letter == '`';
        match letter {
            ']' if !in_code && letters.peek() == Some(&'(') => _ = letters.find(|&letter| letter == ')'),
            '[' | ']' if !in_code => {}
            _ => plain.push(letter),
        }
    }
    plain
}

/// A comment of the kind that C and TypeScript share, with a line break after it.
pub fn block_comment(lines: &[String], indent: &str) -> String {
    match lines {
        [line] => format!("{indent}/** {line} */\n"),
        _ => {
            let starred = lines.iter().map(|line| format!("{indent} * {line}").trim_end().to_owned() + "\n");
            format!("{indent}/**\n{}{indent} */\n", starred.collect::<String>())
        }
    }
}
