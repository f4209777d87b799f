//! `sparsecl multiply`

use std::path::PathBuf;

use sparsecl::io::{AnyTriplets, FileContents, Triplets, Vertices};
use sparsecl::{Mask, Semiring};

use crate::console::name_of;
use crate::export::{Export, FileFormat};
use crate::names::{Names, numbered_from};
use crate::operand::{Computed, Rounding, advised, with_arithmetic};
use crate::place::{Distribution, Place, with_place};
use crate::reading::{Reading, read_on_host};
use crate::value::{FileValue, with_triplets};
use crate::{Console, Result};

const EXAMPLES: &str = "\
Examples:
  sparsecl multiply a.mtx b.mtx -o product.mtx
  sparsecl multiply friends.csv friends.csv --to csv
  sparsecl multiply roads.mtx roads.mtx --semiring min-plus --mask-not roads.mtx -o two-hops.mtx";

/// Write the product of two matrices
///
/// Whole numbers stay exact, or overflow is an error. Files that name their vertices line up by those.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Multiply {
    /// The left matrix: a Matrix Market or .npz file or an edge list, plain or gzipped, or `-`
    a: PathBuf,

    /// The right matrix
    b: PathBuf,

    /// The sum, and then the multiplication
    #[arg(long, value_enum, default_value_t = Stock::PlusTimes)]
    semiring: Stock,

    /// Compute only the positions that this matrix stores
    #[arg(long, value_name = "M", conflicts_with = "mask_not")]
    mask: Option<PathBuf>,

    /// Compute only the positions that this matrix does not store
    #[arg(long, value_name = "M")]
    mask_not: Option<PathBuf>,

    #[command(flatten)]
    rounding: Rounding,

    #[command(flatten)]
    pub distribution: Distribution,

    #[command(flatten)]
    export: Export,

    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Stock {
    PlusTimes,
    MinPlus,
    MaxTimes,
    MaxMin,
    OrAnd,
    PlusPair,
    PlusFirst,
    PlusSecond,
    MinFirst,
    MinSecond,
}

impl Stock {
    /// Whether the values of the left and of the right matrix matter.
    fn uses_values(self) -> [bool; 2] {
        match self {
            Self::PlusPair => [false, false],
            Self::PlusFirst | Self::MinFirst => [true, false],
            Self::PlusSecond | Self::MinSecond => [false, true],
            _ => [true, true],
        }
    }

    fn semiring<T: Computed>(self) -> Semiring<T, T, T> {
        match self {
            Self::PlusTimes => Semiring::plus_times(),
            Self::MinPlus => Semiring::min_plus(),
            Self::MaxTimes => Semiring::max_times(),
            // On 0 and 1, these are the same.
            Self::MaxMin | Self::OrAnd => Semiring::max_min(),
            Self::PlusPair => Semiring::plus_pair(),
            Self::PlusFirst => Semiring::plus_first(),
            Self::PlusSecond => Semiring::plus_second(),
            Self::MinFirst => Semiring::min_first(),
            Self::MinSecond => Semiring::min_second(),
        }
    }
}

impl Multiply {
    pub fn run(self, console: &mut Console) -> Result {
        let format = self.export.format_or(FileFormat::Mtx)?;
        let mask = self.mask.iter().chain(&self.mask_not);
        let paths: Vec<_> = [&self.a, &self.b].into_iter().chain(mask).collect();
        let mut files: Vec<FileContents> = Vec::new();
        for (at, path) in paths.iter().enumerate() {
            let mut file = match self.semiring.uses_values().get(at) {
                Some(true) => self.reading.matrix(console, path)?,
                _ => read_on_host(console, path, &self.reading.matrix_reader(), true)?,
            };
            if let Stock::OrAnd = self.semiring {
                file.triplets = with_triplets!(file.triplets, |values| truths(values))?;
            }
            files.push(file);
        }
        let first = first_number(&files, &paths)?;
        let is_bipartite = files.iter().any(|file| file.vertices.is_bipartite());
        let common;
        let names = match first {
            Some(first) => [Names::Counted(first), Names::Counted(first)],
            None => {
                common = common_vertices(&files, is_bipartite);
                let [rows, inner, columns] = &common;
                let sides = [[rows, inner], [inner, columns], [rows, columns]];
                for (FileContents { triplets, vertices, .. }, sides) in files.iter_mut().zip(sides)
                {
                    with_triplets!(triplets, |triplets| line_up(triplets, vertices, sides))?;
                }
                [Names::Of(rows), Names::Of(columns)]
            }
        };
        let operands = Vec::from_iter(files.into_iter().map(|file| file.triplets));
        let arithmetic = self.rounding.arithmetic(console, &[&operands[0], &operands[1]])?;
        with_place!(console, |P| with_arithmetic!(arithmetic, |T| {
            let uploads =
                operands.into_iter().map(|file| self.rounding.upload::<P, T>(console, file));
            let operands = uploads.collect::<Result<Vec<_>>>()?;
            let (a, b, semiring) = (&operands[0], &operands[1], self.semiring.semiring());
            let product = advised(match operands.get(2) {
                Some(mask) if self.mask.is_some() => a.spgemm_masked(b, &semiring, Mask::of(mask)),
                Some(mask) => a.spgemm_masked(b, &semiring, Mask::not(mask)),
                None => a.spgemm(b, &semiring),
            })?;
            drop(operands);
            P::write(console, (&self.export, format), &product, (&names, is_bipartite))
        }))
    }
}

/// 1 for any number but 0.
fn truths<T: FileValue>(values: Triplets<T>) -> Result<AnyTriplets> {
    let truth = |value: T| i64::from(value.parts() != (0.0, 0.0));
    Ok(AnyTriplets::Integer(values.map(truth)))
}

/// The number of the product's first row, if any file is a matrix without names. The files then line
/// up by position, so the names of the others must count as it does.
fn first_number(files: &[FileContents], paths: &[&PathBuf]) -> Result<Option<u64>> {
    let numbers = files.iter().map(numbered_from).zip(paths);
    let numbered = numbers.filter_map(|(first, path)| Some((first?, path)));
    let Some((first, numbered)) = numbered.max_by_key(|&(first, _)| first) else {
        return Ok(None);
    };
    let counts = |set: &Vertices| set.is_empty() || set.counts_from() == Some(first);
    let lines_up = |file: &FileContents| {
        numbered_from(file).is_some() || (counts(&file.vertices) && counts(file.vertices.columns()))
    };
    let Some(named) = files.iter().position(|file| !lines_up(file)) else {
        return Ok(Some(first));
    };
    let [named, numbered] = [paths[named], numbered].map(|path| name_of(path));
    Err(format!("{named} and {numbered} have different vertices, so they do not line up").into())
}

/// The names of the product's rows, of the dimension that is summed over, and of its columns.
fn common_vertices(files: &[FileContents], is_bipartite: bool) -> [Vertices; 3] {
    let (a, b, mask) = (&files[0].vertices, &files[1].vertices, files.get(2));
    let mask = mask.map(|file| &file.vertices);
    let rows = a.union(mask.unwrap_or(a));
    let inner = a.columns().union(b);
    let columns = b.columns().union(mask.unwrap_or(b).columns());
    match is_bipartite {
        true => [rows, inner, columns],
        false => [(); 3].map(|()| rows.union(&columns)),
    }
}

/// Moves a file's entries to where their names stand among these rows and columns.
fn line_up<T>(matrix: &mut Triplets<T>, own: &Vertices, [rows, columns]: [&Vertices; 2]) -> Result {
    let places = |own: &Vertices, all: &Vertices| {
        let place = |index| all.index_of(&own.name(index)?.to_string());
        (!own.agrees_with(all)).then(|| (0..).map_while(place).collect::<Vec<_>>())
    };
    let moved = |places: &Option<Vec<usize>>, index| places.as_ref().map_or(index, |at| at[index]);
    let (row_places, column_places) = (places(own, rows), places(own.columns(), columns));
    for (row, column, _) in &mut matrix.entries {
        (*row, *column) = (moved(&row_places, *row), moved(&column_places, *column));
    }
    matrix.shape = (rows.len(), columns.len());
    Ok(())
}
