//! The arrays that name the rows and columns, which SciPy passes over.

use npyz::TypeChar;

use super::array::{Array, Directory, refused};
use super::dtype::items;
use super::store::Store;
use super::{Dtype, Npz, small_integers};
use crate::io::Vertices;
use crate::io::text::{Fault, ensure_room, quote};
use crate::io::vertices::Name;

/// The name of each row and, in a square matrix without [`COLUMN_NAMES`], of each column.
pub const NAMES: &str = "names";
pub const COLUMN_NAMES: &str = "column_names";
/// The number of the first row and column that have no name, unless that is 0.
pub const FIRST_VERTEX: &str = "first_vertex";

/// What an archive calls its rows and columns.
pub struct Naming {
    rows: Option<Array>,
    columns: Option<Array>,
    first: u64,
}

impl Naming {
    pub fn find(arrays: &mut Directory, store: &Store, shape: (u32, u32)) -> Result<Self, Fault> {
        let first = match arrays.find(FIRST_VERTEX)? {
            None => 0,
            Some(array) => match small_integers(&array, store)?[..] {
                [first @ (0 | 1)] => first,
                _ => return Err(refused(FIRST_VERTEX, "must be 0 or 1")),
            },
        };
        let mut find =
            |name, len: u32| arrays.find(name)?.map(|array| array.with_len(len.into())).transpose();
        Ok(Self { rows: find(NAMES, shape.0)?, columns: find(COLUMN_NAMES, shape.1)?, first })
    }
}

impl Npz<'_> {
    /// Whether [`vertices`](Self::vertices) takes memory for each of them.
    pub fn has_names(&self) -> bool {
        self.naming.rows.is_some() || self.naming.columns.is_some()
    }

    pub fn vertices(&self) -> Result<Vertices, Fault> {
        let (Naming { rows, columns, first }, (height, width)) = (&self.naming, self.shape);
        let side = |array: &Option<Array>, len: u32| match array {
            Some(array) => read_names(array, &self.store),
            None => Ok(Vertices::counted(*first, len as usize)),
        };
        match self.has_names() && (columns.is_some() || height != width) {
            true => Ok(side(rows, height)?.with_columns(side(columns, width)?)),
            false => side(rows, height.max(width)),
        }
    }
}

fn read_names(array: &Array, store: &Store) -> Result<Vertices, Fault> {
    let fault = |why: String| refused(array.name(), why);
    let dtype = Dtype::described_by(&array.descr).filter(|dtype| dtype.is_integer());
    let kind = array.descr.type_char();
    if dtype.is_none() && !matches!(kind, TypeChar::UnicodeStr | TypeChar::ByteStr) {
        return Err(fault(format!("must hold text or integers, not `{}`", array.descr)));
    }
    let mut names = Vec::new();
    ensure_room::<[Name; 3]>(array.len as usize)?;
    array.scan(store, |chunk| {
        for item in chunk.chunks_exact(array.item_size) {
            let name = match dtype {
                Some(dtype) => number(dtype, item),
                None => text(kind, item),
            };
            names.push(name.map_err(|why| fault(format!("has at {} {why}", names.len())))?);
        }
        Ok(())
    })?;
    Vertices::listed(names).map_err(fault)
}

fn number(dtype: Dtype, item: &[u8]) -> Result<Name, String> {
    let (mut natural, mut negative) = ([0], [0]);
    match dtype.decode(item, &mut natural) {
        Ok(()) => Ok(Name::Number(natural[0])),
        Err(_) => dtype.decode(item, &mut negative).map(|()| Name::Negative(negative[0])),
    }
}

/// NumPy pads text with zeros to the length of the longest.
fn text(kind: TypeChar, item: &[u8]) -> Result<Name, String> {
    let padded: Option<String> = match kind {
        TypeChar::UnicodeStr => items::<u32>(item).map(char::from_u32).collect(),
        _ => str::from_utf8(item).ok().map(String::from),
    };
    let padded = padded.ok_or("a name that is not Unicode text")?;
    name_of(padded.trim_end_matches('\0'))
}

/// A name that the results and an edge list can show.
pub fn name_of(text: &str) -> Result<Name, String> {
    match text {
        _ if text.trim().is_empty() => Err("an empty name".into()),
        _ if text.contains(char::is_control) => {
            Err(format!("the name {}, with a control character", quote(text.as_bytes())))
        }
        _ => Ok(Name::verbatim(text)),
    }
}
