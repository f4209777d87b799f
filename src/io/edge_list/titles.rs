//! The titles that tell what a column holds.

/// The words for a source and a target that belong together, and mean nothing else.
const PARTNERS: &str = "source/target source/destination source/dest source/dst src/dst src/dest \
                        src/target src/tgt from/to origin/destination origin/dest \
                        sender/recipient sender/receiver payer/payee";
/// Those that could also be vertices. One character needs more of a title, but for `u` and `i`.
const WEAK_PARTNERS: &str = "start/end parent/child row/col u/v i/j 0/1 1/2 a/b";
const FILLERS: [&str; 4] = ["node", "vertex", "name", "id"];
pub const SOURCES: &str = "source from src origin";
pub const TARGETS: &str = "target to dst dest destination";
pub const WEIGHTS: &str = "weight weights w wt cost distance dist length km miles minutes value \
                           amount price count freq frequency strength rating score capacity flow sign";
/// What only describes an edge.
const ASIDES: &str = "unnamed date datetime timestamp label type kind note notes comment";
/// What is rated or bought, and so is of another set than who does that.
pub const ITEMS: &str = "item movie product book song track artist game post tag";

/// A title's words, in lower case: `FromNode_id` is `from`, `node` and `id`.
fn words(title: &str) -> Vec<String> {
    let characters: Vec<_> = title.chars().collect();
    let runs = characters.split(|character| !character.is_alphanumeric());
    let words = runs.flat_map(|run| run.chunk_by(|a, b| !(a.is_lowercase() && b.is_uppercase())));
    let lower = |word| String::from_iter(word).to_lowercase();
    words.map(lower).collect()
}

pub fn has_word(title: &str, list: &str) -> bool {
    let words = words(title);
    list.split(' ').any(|known| words.contains(&known.into()))
}

pub fn is_aside(title: &str) -> bool {
    matches!(&*title.to_lowercase(), "" | "index" | "year" | "month" | "day")
        || has_word(title, ASIDES)
}

/// Two titles that differ only in a word for a source and its partner.
#[derive(Clone, Copy)]
pub struct Pair {
    pub ends: [usize; 2],
    /// Whether the words are not weak, whether only fillers go with them, and whether nothing does.
    pub merits: [bool; 3],
}

impl Pair {
    /// The best comes last.
    pub fn all(titles: &[String]) -> Vec<Self> {
        let key = |title: &String| (!is_aside(title)).then(|| words(title).concat());
        // Each is tried with each, so a hostile width must not count.
        let keys: Vec<_> = titles.iter().take(256).map(key).collect();
        let pair = |source: usize, partners: &str, is_strong: bool| {
            let (key, (word, partner)) = (keys[source].as_ref()?, partners.split_once('/')?);
            let as_suffix = key.strip_suffix(word).map(|rest| (rest, ""));
            let (before, after) = as_suffix.or(key.strip_prefix(word).map(|rest| ("", rest)))?;
            let wanted = Some([before, partner, after].concat());
            let ends = [source, keys.iter().position(|key| *key == wanted)?];
            let rest = [before, after].concat();
            let strip = |rest: String, filler| rest.replace(filler, "");
            let core = FILLERS.into_iter().fold(rest.clone(), strip);
            let merits = [is_strong, matches!(&*core, "" | "v" | "var" | "user"), rest.is_empty()];
            let is_telling = word.len() > 1
                || "ui".contains(word) && rest.is_empty()
                || before.contains(char::is_alphabetic);
            is_telling.then_some(Self { ends, merits })
        };
        let mut pairs = Vec::new();
        for (list, is_strong) in [(PARTNERS, true), (WEAK_PARTNERS, false)] {
            for partners in list.split(' ') {
                pairs.extend((0..keys.len()).filter_map(|at| pair(at, partners, is_strong)));
            }
        }
        pairs.sort_by_key(|pair| pair.merits);
        pairs
    }

    pub fn is_plain(titles: &[String]) -> bool {
        Self::all(titles).iter().any(|pair| pair.merits[1])
    }

    /// Whether the titles hold a pair that could be no vertices.
    pub fn is_sure(titles: &[String]) -> bool {
        let best = Self::all(titles).pop();
        best.is_some_and(|pair| pair.merits[0] && pair.merits[1])
    }
}
