//! Numbers as spreadsheets save them: `1,5`, `1,234.5`, `1.234,5` and `1 234,5`.

use unicode_normalization::UnicodeNormalization;

use super::element::Parse;
use super::number::real;
use super::text::quote;

/// How a file marks its decimals. Only a number such as `1,234` needs to be told.
#[derive(Clone, Copy)]
pub struct Decimals {
    /// The mark that the caller gave, or that the first values show.
    known: Option<char>,
    /// The mark that goes with the delimiter.
    usual: char,
}

impl Decimals {
    pub fn new<'a>(
        given: Option<char>,
        delimiter: u8,
        values: impl Iterator<Item = &'a str>,
    ) -> Self {
        let mut shown = values.filter(|value| !value.starts_with('{')).filter_map(mark_shown);
        Self {
            known: given.or(shown.next().filter(|&first| shown.all(|mark| mark == first))),
            usual: if delimiter == b';' { ',' } else { '.' },
        }
    }

    /// The number, or what is wrong with the text.
    #[inline]
    pub fn parse<T: Parse>(self, text: &[u8]) -> Result<T, String> {
        let has_doubtful_point = self.known.unwrap_or(self.usual) == ',' && text.contains(&b'.');
        match T::from_text(text) {
            Ok(value) if !has_doubtful_point => Ok(value),
            _ => self.parse_unusual(text),
        }
    }

    fn parse_unusual<T: Parse>(self, text: &[u8]) -> Result<T, String> {
        // East Asian keyboards have digits of their own.
        let narrow = |c: char| {
            if ('！'..='～').contains(&c) { c.nfkc().next().unwrap_or(c) } else { c }
        };
        let shown: String = String::from_utf8_lossy(text).chars().map(narrow).collect();
        let shown = shown.trim_matches(['$', '€', '£', ' ', '\u{a0}']);
        let is_usual = !shown.contains(other_mark(self.usual));
        let Some(mark) = mark_shown(shown).or(self.known).or(is_usual.then_some(self.usual)) else {
            let advice = "say which mark decimals have (`--decimal .` or `--decimal ,`)";
            return Err(format!("{} could have thousands or decimals; {advice}", quote(text)));
        };
        match text {
            [] => Err("is missing".into()),
            _ => T::from_text(with_point(shown, mark).as_bytes())
                .map_err(|bad| bad.explain::<T>(text)),
        }
    }
}

/// Whether `text` is a number in any such spelling, perhaps of money or a percentage.
pub fn is_number(text: &str) -> bool {
    let bare = text.trim_matches(['$', '€', '£', '%', ' ']);
    let plain = with_point(bare, mark_shown(bare).unwrap_or('.'));
    real::<f64>(plain.as_bytes()).is_ok() && !matches!(text, "Nan" | "Infinity")
}

fn other_mark(mark: char) -> char {
    if mark == ',' { '.' } else { ',' }
}

/// The decimal mark, if the number can be read with only one.
fn mark_shown(text: &str) -> Option<char> {
    let last = text.chars().rfind(|&character| character == ',' || character == '.')?;
    match text.matches(last).count() {
        1 if text.contains(other_mark(last)) || !is_grouped(text, &[last]) => Some(last),
        1 => None,
        _ => Some(other_mark(last)),
    }
}

/// Whether these marks cut the digits into thousands.
fn is_grouped(text: &str, marks: &[char]) -> bool {
    let are_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let mut groups = text.trim_start_matches(['+', '-']).split(marks);
    groups.next().is_some_and(|first| {
        (1..=3).contains(&first.len()) && are_digits(first) && !first.starts_with('0')
    }) && groups.all(|group| group.len() == 3 && are_digits(group))
}

/// Text that is no such number stays no number.
fn with_point(text: &str, mark: char) -> String {
    let between_groups = [other_mark(mark), ' ', '\u{a0}', '\u{202f}', '\'', '’'];
    let (whole, fraction) = text.split_at(text.find(mark).unwrap_or(text.len()));
    let whole = whole.replace('−', "-");
    let whole = match is_grouped(&whole, &between_groups) {
        true => whole.replace(between_groups, ""),
        false => whole,
    };
    whole + &fraction.replacen(mark, ".", 1)
}
