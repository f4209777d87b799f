//! The names that a file gives its vertices.

use std::cmp::Ordering;
use std::fmt::{self, Display};
use std::sync::Arc;

use smol_str::SmolStr;
use unicode_normalization::UnicodeNormalization;

use super::number;
use super::text::quote;

/// A vertex's name. Those that are digits come first, in ascending order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Name {
    Negative(i64),
    Number(u64),
    /// Any other spelling, `007` too.
    Text(SmolStr),
}

/// Whether a name is a 64-bit whole number.
pub(super) enum Spelling {
    /// It is, as `7`, `007` and `+7` are. These differ, as postcodes and telephone numbers do.
    Digits,
    /// It is this one, which a program wrote as a float: `7.0`, NumPy's `7.00e+00`, R's `1e+05`.
    Float(Name),
    /// It was, until a program dropped its last digits: `1.23457E+18`.
    Rounded,
    Word,
}

impl Name {
    /// The name in a field, or what is wrong with it. Transcoding leaves U+FFFD for bad bytes.
    #[inline]
    pub fn read(field: &[u8], is_transcoded: bool) -> Result<Self, String> {
        match (field, number::leading_digits(field)) {
            ([b'0'] | [b'1'..=b'9', ..], (number, [])) => Ok(Self::Number(number)),
            _ => Self::read_text(field, is_transcoded),
        }
    }

    fn read_text(field: &[u8], is_transcoded: bool) -> Result<Self, String> {
        let is_whole = |text: &&str| !(is_transcoded && text.contains('\u{fffd}'));
        let is_invisible = |character: char| character.is_control() || character == '\u{feff}';
        let why = match str::from_utf8(field).ok().filter(is_whole).map(str::trim) {
            Some("") => return Err("is missing".into()),
            Some(text) if !text.contains(is_invisible) => return Ok(Self::verbatim(text)),
            Some(_) => "holds a control character; mend the line, or name the file's `--encoding`",
            None if is_transcoded => "is not in the `--encoding` that was given",
            None => "is not UTF-8; name the file's encoding, as in `--encoding windows-1252`",
        };
        Err(format!("{} {why}", quote(field)))
    }

    /// The name that prints as `text`, with its accents composed.
    pub fn verbatim(text: &str) -> Self {
        let number = text.parse().ok().and_then(Self::number);
        number.filter(|number| number.to_string() == text).unwrap_or_else(|| {
            match text.is_ascii() {
                true => Self::Text(text.into()),
                false => Self::Text(text.nfc().collect()),
            }
        })
    }

    fn number(value: i128) -> Option<Self> {
        match value {
            0.. => value.try_into().ok().map(Self::Number),
            _ => value.try_into().ok().map(Self::Negative),
        }
    }

    pub fn spelling(&self) -> Spelling {
        let Self::Text(text) = self else {
            return Spelling::Digits;
        };
        let digits = text.strip_prefix('-').unwrap_or(text).as_bytes();
        if text.parse().ok().and_then(Self::number).is_some() {
            return Spelling::Digits;
        }
        if !matches!(digits, [b'1'..=b'9', ..] | [b'0', b'.', ..]) {
            return Spelling::Word;
        }
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "+0"));
        let exponent = exponent.strip_prefix('+').and_then(|digits| digits.parse::<usize>().ok());
        let (Some(exponent), Ok(value)) = (exponent, number::whole(text.as_bytes())) else {
            return Spelling::Word;
        };
        let decimals = mantissa.split_once('.').map_or(0, |parts| parts.1.len());
        // R is exact up to 15 digits, and has an exponent only where that is shorter.
        let is_from_r = text.contains('e') && decimals <= 2 && exponent < 15;
        match Self::number(value) {
            _ if exponent > decimals && !is_from_r => Spelling::Rounded,
            number => number.map_or(Spelling::Word, Spelling::Float),
        }
    }

    fn sort_key(&self) -> (i128, &str) {
        match self {
            Self::Negative(number) => ((*number).into(), ""),
            Self::Number(number) => ((*number).into(), ""),
            Self::Text(text) => (text.parse().unwrap_or(i128::MAX), text),
        }
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        self.sort_key().cmp(&other.sort_key())
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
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
/// An edge list's vertices are those that occur in it: numbers in ascending order, then text in the
/// order of its bytes. An `.npz` file has its own names in its own order, or else counts from 0.
/// Those of any other file are 1 to n.
#[derive(Clone)]
pub struct Vertices {
    names: Names,
    columns: Option<Arc<Self>>,
}

#[derive(Clone)]
enum Names {
    Counted {
        first: u64,
        count: usize,
    },
    /// Unless they are in order, `ascending` has their indices in it.
    Listed {
        names: Arc<[Name]>,
        ascending: Option<Arc<[u32]>>,
    },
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
        Self::counted(1, count)
    }

    pub(super) fn counted(first: u64, count: usize) -> Self {
        Self { names: Names::Counted { first, count }, columns: None }
    }

    pub(super) fn sorted(names: Vec<Name>) -> Self {
        Self { names: Names::Listed { names: names.into(), ascending: None }, columns: None }
    }

    /// Names in any order, or what is wrong with their list.
    pub(super) fn listed(names: Vec<Name>) -> Result<Self, String> {
        if names.is_sorted_by(|a, b| a < b) {
            return Ok(Self::sorted(names));
        }
        let name = |index: &u32| &names[*index as usize];
        let mut ascending = Vec::from_iter(0..names.len() as u32);
        ascending.sort_by_key(name);
        if let Some([one, other]) = ascending.array_windows().find(|[a, b]| name(a) == name(b)) {
            let name = quote(name(one).to_string().as_bytes());
            return Err(format!("has the name {name} twice, at {one} and {other}"));
        }
        let ascending = Some(ascending.into());
        Ok(Self { names: Names::Listed { names: names.into(), ascending }, columns: None })
    }

    pub(super) fn with_columns(self, columns: Self) -> Self {
        let columns = Some(Arc::new(columns));
        Self { columns, ..self }
    }

    /// Whether these name only the rows, and the [`columns`](Self::columns) are another set.
    pub fn is_bipartite(&self) -> bool {
        self.columns.is_some()
    }

    /// The names of the columns, which are these unless the graph is bipartite.
    pub fn columns(&self) -> &Self {
        self.columns.as_deref().unwrap_or(self)
    }

    /// Whether the vertices are 1 to n.
    pub fn count_from_one(&self) -> bool {
        self.agrees_with(&Self::one_to(self.len()))
    }

    /// The first name, if the vertices only count up from 1 or from 0.
    pub fn counts_from(&self) -> Option<u64> {
        [1, 0].into_iter().find(|&first| self.agrees_with(&Self::counted(first, self.len())))
    }

    /// The names that either has, over which the matrices of two edge lists line up.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        if let Some(first) = self.counts_from().filter(|&own| Some(own) == other.counts_from()) {
            return Self::counted(first, self.len().max(other.len()));
        }
        let both = [self, other].map(|set| (0..).map_while(|index| set.get(index)));
        let mut names: Vec<_> = both.into_iter().flatten().collect();
        names.sort();
        names.dedup();
        Self::sorted(names)
    }

    /// Whether each index that both have has the same name in both. An edge list numbers the names
    /// that occur in it, so the matrices of two files line up only if this holds.
    pub fn agrees_with(&self, other: &Self) -> bool {
        match (&self.names, &other.names) {
            (Names::Counted { first, .. }, Names::Counted { first: other_first, .. }) => {
                first == other_first || self.is_empty() || other.is_empty()
            }
            _ => (0..self.len().min(other.len())).all(|index| self.get(index) == other.get(index)),
        }
    }

    /// The number of vertices.
    pub fn len(&self) -> usize {
        match &self.names {
            Names::Counted { count, .. } => *count,
            Names::Listed { names, .. } => names.len(),
        }
    }

    /// Whether there are no vertices.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The name of the vertex at `index`, if there is one.
    pub fn name(&self, index: usize) -> Option<impl Display + fmt::Debug + use<>> {
        self.get(index)
    }

    pub(super) fn get(&self, index: usize) -> Option<Name> {
        match &self.names {
            &Names::Counted { first, count } => {
                (index < count).then(|| Name::Number(first + index as u64))
            }
            Names::Listed { names, .. } => names.get(index).cloned(),
        }
    }

    /// The index of the vertex called `name`, if there is one.
    pub fn index_of(&self, name: &str) -> Option<usize> {
        let find = |name: Name| match (&self.names, name) {
            (Names::Listed { names, ascending: None }, name) => names.binary_search(&name).ok(),
            (Names::Listed { names, ascending: Some(order) }, name) => {
                let rank = order.binary_search_by_key(&&name, |&index| &names[index as usize]);
                Some(order[rank.ok()?] as usize)
            }
            (&Names::Counted { first, count }, Name::Number(number)) => {
                number.checked_sub(first).filter(|&at| at < count as u64).map(|at| at as usize)
            }
            _ => None,
        };
        let name = Name::verbatim(name);
        match name.spelling() {
            Spelling::Float(number) => find(name).or_else(|| find(number)),
            _ => find(name),
        }
    }
}
