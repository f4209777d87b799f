//! What a caller tells the reader of graphs.

use encoding_rs::{Encoding, UTF_8};

use super::file::{Direction, Facts};
use super::text::Fault;
use super::{Dtype, Merge};
use crate::{Error, Result};

/// Reads a graph from an edge list, or a Matrix Market, `.npz`, DIMACS, PACE or METIS file, plain or
/// gzipped, given as a path or another [`Input`](super::Input).
///
/// An entry (i, j) is an edge from i to j. A file that could be read in two ways is an error, which
/// names an option of the command line. The method of that name settles it here.
///
/// ```
/// use sparsecl::io::{GraphReader, Merge};
///
/// let ctx = sparsecl::Context::new()?;
/// let reader = GraphReader::new().undirected(true).merge(Merge::Min);
/// let graph = reader.read::<u32>(&ctx, "fixtures/friends.csv")?;
/// assert_eq!(graph.vertices.index_of("bob"), Some(2));
/// assert_eq!(graph.adjacency.to_triplets()?[0], (0, 2, 2));
/// # Ok::<(), sparsecl::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct GraphReader {
    pub(super) undirected: bool,
    rectangular: bool,
    pub(super) merge: Option<Merge>,
    default_merge: Option<Merge>,
    pub(super) keep_repeats: bool,
    pub(super) hints: Hints,
}

/// What the caller knows about a file's text.
#[derive(Clone, Debug, Default)]
pub(super) struct Hints {
    pub header: Option<bool>,
    pub text_names: bool,
    pub bipartite: bool,
    pub columns: Option<Vec<String>>,
    pub skip: u64,
    pub delimiter: Option<char>,
    pub decimal: Option<char>,
    pub encoding: Option<String>,
}

impl Hints {
    /// The columns that were not given by number.
    pub fn titles(&self) -> impl Iterator<Item = &str> {
        let given = self.columns.iter().flatten().map(String::as_str);
        given.filter(|name| name.parse::<usize>().is_err())
    }

    /// Checks the hints, and gives the encoding to convert from.
    pub fn validate(&self) -> Result<Option<&'static Encoding>> {
        if let Some(given) = &self.columns
            && (!(2..=3).contains(&given.len()) || given[0] == given[1])
        {
            let reason = "give a source, another column as the target, and perhaps a weight";
            return Err(Error::invalid("columns", reason));
        }
        if let Some(given) = self.delimiter
            && (!given.is_ascii() || "\"\r\n".contains(given))
        {
            let reason = "it must be an ASCII character, and neither a quote nor a line's end";
            return Err(Error::invalid("delimiter", reason));
        }
        if self.decimal.is_some_and(|given| !".,".contains(given)) {
            return Err(Error::invalid("decimal", "it must be `.` or `,`"));
        }
        let label = self.encoding.as_deref().unwrap_or(UTF_8.name());
        let Some(encoding) = Encoding::for_label_no_replacement(label.as_bytes()) else {
            let reason = "it must be a label of the WHATWG's, such as `windows-1252`, `latin1`, \
                          `shift_jis` or `utf-16le`";
            return Err(Error::invalid("encoding", reason));
        };
        Ok((encoding != UTF_8).then_some(encoding))
    }
}

impl GraphReader {
    /// A reader that takes from each file what it says about itself.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether each edge also runs the other way, even if the file does not say so.
    pub fn undirected(mut self, undirected: bool) -> Self {
        self.undirected = undirected;
        self
    }

    /// Whether the file is a matrix rather than a graph: it may have any shape, unless it is
    /// undirected, and a dense array's zeros are entries.
    pub fn rectangular(mut self, rectangular: bool) -> Self {
        self.rectangular = rectangular;
        self
    }

    /// Whether an edge list's sources and targets are separate sets, which name the rows and the
    /// [columns](super::Vertices::columns) of a rectangular matrix.
    pub fn bipartite(mut self, bipartite: bool) -> Self {
        self.hints.bipartite = bipartite;
        self
    }

    /// What a repeated edge means, in any kind of file.
    pub fn merge(mut self, merge: Merge) -> Self {
        self.merge = Some(merge);
        self
    }

    /// What a repeated edge means where neither [`merge`](Self::merge) nor the file tells. Matrix
    /// Market and `.npz` entries still add up, and an edge without a weight still counts once.
    pub fn default_merge(mut self, merge: Merge) -> Self {
        self.default_merge = Some(merge);
        self
    }

    /// Whether [`read_any`](Self::read_any) keeps an edge list's repeats, unless
    /// [`merge`](Self::merge) is given.
    pub fn keep_repeats(mut self, keep_repeats: bool) -> Self {
        self.keep_repeats = keep_repeats;
        self
    }

    /// The columns of the source, the target and perhaps the weight, by title or by number from 1.
    pub fn columns(mut self, columns: impl IntoIterator<Item: ToString>) -> Self {
        let names = columns.into_iter().map(|name| name.to_string().trim().into());
        self.hints.columns = Some(names.collect());
        self
    }

    /// How many lines to pass over at the start.
    pub fn skip(mut self, lines: usize) -> Self {
        self.hints.skip = lines as u64;
        self
    }

    /// What stands between an edge list's fields. A space means any run of spaces and tabs.
    pub fn delimiter(mut self, delimiter: char) -> Self {
        self.hints.delimiter = Some(delimiter);
        self
    }

    /// The decimal mark, `.` or `,`, for an edge list with weights such as `1,234`.
    pub fn decimal(mut self, mark: char) -> Self {
        self.hints.decimal = Some(mark);
        self
    }

    /// The encoding of a file that is not UTF-8 and has no byte-order mark, such as `windows-1252`.
    pub fn encoding(mut self, label: &str) -> Self {
        self.hints.encoding = Some(label.into());
        self
    }

    /// Whether an edge list's first row is a header. Only a file that leaves it in doubt needs this.
    pub fn header(mut self, header: bool) -> Self {
        self.hints.header = Some(header);
        self
    }

    /// Whether an edge list's vertices are text even if they look like numbers, so that `7.0` and
    /// `7` differ.
    pub fn text_names(mut self, text_names: bool) -> Self {
        self.hints.text_names = text_names;
        self
    }

    pub(super) fn takes_any_shape(&self) -> bool {
        self.rectangular || self.hints.bipartite
    }

    /// Refuses a matrix that is not square, if it must be.
    pub(super) fn check_shape(&self, (rows, columns): (usize, usize)) -> Result<(), String> {
        match rows != columns && (self.undirected || !self.takes_any_shape()) {
            true => Err(format!("a graph's matrix is square, but this one is {rows}×{columns}")),
            false => Ok(()),
        }
    }

    /// Refuses two sets of vertices, if there must be one.
    pub(super) fn check_sets(&self, facts: &Facts) -> Result<(), Fault> {
        let reason = match facts.vertices.is_bipartite() {
            true if self.mirrors(facts) => {
                "a bipartite graph is a rectangular matrix, which cannot be undirected"
            }
            true if !self.takes_any_shape() => {
                "the graph is bipartite, so it is no square matrix; it can be read only as a \
                 rectangular one (`--bipartite`)"
            }
            _ => return Ok(()),
        };
        Err(Fault::Values(reason.into()))
    }

    pub(crate) fn is_undirected(&self, facts: &Facts) -> bool {
        self.undirected || facts.direction != Direction::OneWay
    }

    /// Whether the entries lack their reverses.
    pub(super) fn mirrors(&self, facts: &Facts) -> bool {
        self.is_undirected(facts) && facts.direction != Direction::Mirrored
    }

    /// Whether repeats are entries of a matrix, which add up before anything is mirrored.
    pub(super) fn adds_entries(&self, facts: &Facts) -> bool {
        !facts.is_edge_list && self.merge.is_none() && facts.dtype != Some(Dtype::Bool)
    }

    /// What the other repeats mean, if that is known.
    pub(super) fn rule(&self, facts: &Facts) -> Option<Merge> {
        let once = facts.counts_repeats_once().then_some(Merge::Max);
        self.merge.or(once).or(self.default_merge)
    }
}
