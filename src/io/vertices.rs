//! The names that a file gives its vertices.

use std::fmt::{self, Display};
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::number;

/// A vertex's name. Numbers come first, in ascending order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Name {
    Negative(i64),
    Number(u64),
    Text(Arc<str>),
}

impl Name {
    /// The name that prints as `text`, with its accents composed.
    pub fn verbatim(text: &str) -> Self {
        let digits = text.strip_prefix('-').unwrap_or(text).as_bytes();
        let is_plain = text == "0"
            || matches!(digits, [b'1'..=b'9', rest @ ..] if rest.iter().all(u8::is_ascii_digit));
        let number = is_plain.then(|| Self::number(text)).flatten();
        number.unwrap_or_else(|| match text.is_ascii() {
            true => Self::Text(text.into()),
            false => Self::Text(text.nfc().collect::<String>().into()),
        })
    }

    /// The 64-bit number that `text` spells in any way, such as `007` or `7.0`.
    pub fn number(text: &str) -> Option<Self> {
        match number::whole(text.as_bytes()).ok()? {
            value @ 0.. => value.try_into().ok().map(Self::Number),
            value => value.try_into().ok().map(Self::Negative),
        }
    }
}

impl Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Negative(number) => number.fmt(formatter),
            Self::Number(number) => number.fmt(formatter),
            Self::Text(text) => text.fmt(formatter),
        }
    }
}

/// The names of a graph's vertices, by their index in its adjacency matrix.
///
/// A Matrix Market file's vertices are 1 to n. An edge list's are those that occur in it:
/// numbers in ascending order, then text in the order of its bytes.
#[derive(Clone)]
pub struct Vertices(Names);

#[derive(Clone)]
enum Names {
    OneTo(usize),
    Sorted(Arc<[Name]>),
}

/// The number of vertices, and the first few names.
impl fmt::Debug for Vertices {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let first = (0..8).map_while(|index| Some(self.name(index)?.to_string()));
        f.debug_struct("Vertices")
            .field("len", &self.len())
            .field("first", &first.collect::<Vec<_>>())
            .finish()
    }
}

impl Vertices {
    pub(super) fn one_to(count: usize) -> Self {
        Self(Names::OneTo(count))
    }

    pub(super) fn sorted(names: Vec<Name>) -> Self {
        Self(Names::Sorted(names.into()))
    }

    /// Whether each index that both have has the same name in both. An edge list numbers the names
    /// that occur in it, so the matrices of two files line up only if this holds.
    pub fn agrees_with(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Names::OneTo(_), Names::OneTo(_)) => true,
            (Names::Sorted(own), Names::Sorted(other)) => {
                own.iter().zip(&**other).all(|(a, b)| a == b)
            }
            (Names::OneTo(count), Names::Sorted(names))
            | (Names::Sorted(names), Names::OneTo(count)) => (1..=*count as u64)
                .zip(&**names)
                .all(|(number, name)| *name == Name::Number(number)),
        }
    }

    /// The number of vertices.
    pub fn len(&self) -> usize {
        match &self.0 {
            Names::OneTo(count) => *count,
            Names::Sorted(names) => names.len(),
        }
    }

    /// Whether there are no vertices.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The name of the vertex at `index`, if there is one.
    pub fn name(&self, index: usize) -> Option<impl Display + fmt::Debug + use<>> {
        match &self.0 {
            Names::OneTo(count) => (index < *count).then(|| Name::Number(index as u64 + 1)),
            Names::Sorted(names) => names.get(index).cloned(),
        }
    }

    /// The index of the vertex called `name`, if there is one.
    pub fn index_of(&self, name: &str) -> Option<usize> {
        let find = |name: Name| match (&self.0, name) {
            (Names::Sorted(names), name) => names.binary_search(&name).ok(),
            (&Names::OneTo(count), Name::Number(number @ 1..)) => {
                (number <= count as u64).then(|| number as usize - 1)
            }
            _ => None,
        };
        let all_numbers = match &self.0 {
            Names::OneTo(_) => true,
            Names::Sorted(names) => !matches!(names.last(), Some(Name::Text(_))),
        };
        find(if all_numbers {
            Name::number(name)?
        } else {
            Name::verbatim(name)
        })
    }
}
