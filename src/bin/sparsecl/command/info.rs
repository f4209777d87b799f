//! `sparsecl info`

use std::io::Write;
use std::path::PathBuf;

use sparsecl::__private::has_extension;
use sparsecl::io::{FileContents, Triplets};

use crate::console::is_standard;
use crate::input::{AnyInput, Input};
use crate::reading::read_on_host;
use crate::value::{FileValue, with_triplets};
use crate::{Console, Result, output, spy};

const EXAMPLES: &str = "\
Examples:
  sparsecl info roads.mtx.gz
  sparsecl info friends.csv --undirected --spy friends.png";

const LONGEST_BAR: usize = 20;

/// Describe a file: its shape, values, symmetry and degrees
///
/// A row's degree is its number of entries, and so a vertex's edges out; a column's is its edges
/// in. No OpenCL device is needed.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Info {
    /// Also draw where the entries are. With `-`, print the picture in place of the text
    #[arg(long, value_name = "OUT.png")]
    spy: Option<PathBuf>,

    #[command(flatten)]
    input: AnyInput,
}

impl Info {
    pub fn run(self, console: &mut Console) -> Result {
        if let Some(other) = &self.spy
            && !has_extension(other, "png")
            && !is_standard(other)
        {
            let advice = "--spy takes the picture to write, which ends in .png or is `-`";
            return Err(format!("{advice}, not {}", other.display()).into());
        }
        let AnyInput { input: Input { file: path, reading }, pattern } = self.input;
        let file = read_on_host(console, &path, &reading.matrix_reader(), pattern)?;
        reading.note_unread(console, &path, &file.unread_columns);
        with_triplets!(&file.triplets, |triplets| {
            if let Some(picture) = self.spy.as_deref() {
                output::file(console, Some(picture), |out| spy::draw(out, triplets))?;
                if is_standard(picture) {
                    return Ok(());
                }
            }
            describe(console, &file, triplets)
        })
    }
}

fn describe<T: FileValue>(out: &mut Console, file: &FileContents, matrix: &Triplets<T>) -> Result {
    let Triplets { shape, entries } = matrix;
    let mut transposed: Vec<_> = entries.iter().map(|&(i, j, value)| (j, i, value)).collect();
    transposed.sort_unstable_by_key(|&(row, column, _)| (row as u64) << 32 | column as u64);

    let count = |test: fn(&&(usize, usize, T)) -> bool| entries.iter().filter(test).count();
    let (on_diagonal, zeros) = (count(|e| e.0 == e.1), count(|e| e.2.parts() == (0.0, 0.0)));
    let cells = shape.0 as f64 * shape.1 as f64;
    let format = match file.dtype {
        Some(dtype) => format!("npz, of {dtype}"),
        None => ["Matrix Market", "edge list"][usize::from(file.is_edge_list)].into(),
    };
    let mut fact = |name: &str, fact: String| writeln!(out, "{name:<18}{fact}");
    fact("format", format)?;
    fact("shape", format!("{} x {}", shape.0, shape.1))?;
    fact("entries", entries.len().to_string())?;
    fact("density", brief(entries.len() as f64 / cells.max(1.0)))?;
    fact("on the diagonal", on_diagonal.to_string())?;
    fact("stored zeros", zeros.to_string())?;
    fact("repeats merged", file.repeats.to_string())?;
    fact("values", values(entries))?;
    let [pattern, values] = match shape.0 == shape.1 && !file.vertices.is_bipartite() {
        true => symmetry(entries, &transposed),
        false if shape.0 == shape.1 => ["bipartite"; 2].map(String::from),
        false => ["not square"; 2].map(String::from),
    };
    fact("pattern symmetry", pattern)?;
    if !T::IS_PATTERN {
        fact("value symmetry", values)?;
    }
    let [rows, columns] = [(entries, shape.0), (&transposed, shape.1)].map(Degrees::of);
    fact("row degrees", rows.summary())?;
    fact("column degrees", columns.summary())?;
    histogram(out, [rows, columns].map(|degrees| degrees.bins()))
}

/// Three or more significant digits.
fn brief(number: f64) -> String {
    match number {
        _ if number.fract() == 0.0 => number.to_string(),
        ..0.01 => format!("{number:.2e}"),
        ..1.0 => format!("{number:.4}"),
        _ => format!("{number:.2}"),
    }
}

fn values<T: FileValue>(entries: &[(usize, usize, T)]) -> String {
    let is_nan = |value: &T| value.parts().0.is_nan() || value.parts().1.is_nan();
    let numbers = || entries.iter().map(|e| e.2).filter(|value| !is_nan(value));
    let least = numbers().reduce(|a, b| if b < a { b } else { a });
    let most = numbers().reduce(|a, b| if a < b { b } else { a });
    let mut text = T::KIND.to_owned();
    if let Some((least, most)) = least.zip(most).filter(|_| !T::IS_PATTERN && !T::IS_COMPLEX) {
        text += &format!(", from {least:?} to {most:?}");
    }
    match entries.len() - numbers().count() {
        0 => text,
        nans => format!("{text}, {nans} NaN"),
    }
}

/// How the pattern and the values compare with those of the transpose. Both are sorted.
fn symmetry<T: FileValue>(
    entries: &[(usize, usize, T)],
    transposed: &[(usize, usize, T)],
) -> [String; 2] {
    let (mut off_diagonal, mut mirrored, mut equal) = (0, 0, 0);
    let (mut is_skew, mut is_hermitian) = (true, true);
    let mut others = transposed.iter().peekable();
    for &(row, column, value) in entries {
        while others.next_if(|e| (e.0, e.1) < (row, column)).is_some() {}
        let mirror = others.next_if(|e| (e.0, e.1) == (row, column)).map(|e| e.2);
        is_skew &= mirror.and_then(T::negated).is_some_and(|minus| value.equals(minus));
        is_hermitian &= mirror.is_some_and(|mirror| value.equals(mirror.conjugated()));
        if row != column {
            off_diagonal += 1;
            mirrored += usize::from(mirror.is_some());
            equal += usize::from(mirror.is_some_and(|mirror| value.equals(mirror)));
        }
    }
    let verdict = |count: usize, what: &str| match count == off_diagonal {
        true => "symmetric".to_owned(),
        false => format!("none; {count} of {off_diagonal} entries off the diagonal have {what}"),
    };
    let values = match equal < off_diagonal {
        true if is_hermitian => "Hermitian".into(),
        true if is_skew => "skew-symmetric".into(),
        _ => verdict(equal, "an equal mirror"),
    };
    [verdict(mirrored, "a mirror"), values]
}

/// The degrees of all rows. Only those in use take memory.
struct Degrees {
    empty: usize,
    /// The others, in ascending order.
    sorted: Vec<usize>,
}

impl Degrees {
    fn of<T>((entries, rows): (&Vec<(usize, usize, T)>, usize)) -> Self {
        let mut sorted: Vec<_> = entries.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len).collect();
        sorted.sort_unstable();
        let empty = rows - sorted.len();
        Self { empty, sorted }
    }

    fn summary(&self) -> String {
        let Some(last) = (self.empty + self.sorted.len()).checked_sub(1) else {
            return "none".into();
        };
        let at = |rank: usize| rank.checked_sub(self.empty).map_or(0, |k| self.sorted[k]);
        let median = (at(last / 2) + at(last.div_ceil(2))) as f64 / 2.0;
        let mean = brief(self.sorted.iter().sum::<usize>() as f64 / (last + 1) as f64);
        format!("min {}, median {median}, mean {mean}, max {}", at(0), at(last))
    }

    /// How many have the degree 0, 1, 2 to 3, 4 to 7, and so on.
    fn bins(&self) -> Vec<usize> {
        let mut bins = vec![self.empty];
        for degree in &self.sorted {
            let bin = degree.ilog2() as usize + 1;
            bins.resize(bin + 1, 0);
            bins[bin] += 1;
        }
        bins
    }
}

fn histogram(out: &mut Console, bins: [Vec<usize>; 2]) -> Result {
    let counts = |bin: usize| bins.each_ref().map(|all| all.get(bin).copied().unwrap_or(0));
    let end = bins[0].len().max(bins[1].len());
    let Some(start) = (0..end).find(|&bin| counts(bin) != [0, 0]) else {
        return Ok(());
    };
    let totals = bins.each_ref().map(|all| all.iter().sum::<usize>().max(1) as f64);
    let mut line = |label: &str, [rows, columns]: [(String, String); 2]| {
        let [rows, columns] = [rows, columns].map(|(n, bar)| format!("{n:>11} {bar:LONGEST_BAR$}"));
        writeln!(out, "{}", format!("{label:<16}{rows}{columns}").trim_end())
    };
    line("", Default::default())?;
    line("degree", ["rows", "columns"].map(|title| (title.into(), String::new())))?;
    for bin in start..end {
        let label = match bin {
            0 | 1 => bin.to_string(),
            _ => format!("{}-{}", 1_u64 << (bin - 1), (1_u64 << bin) - 1),
        };
        let cell = |side: usize| {
            let count = counts(bin)[side];
            let length = (count as f64 * LONGEST_BAR as f64 / totals[side]).ceil();
            (count.to_string(), "#".repeat(length as usize))
        };
        line(&label, [0, 1].map(cell))?;
    }
    Ok(())
}
