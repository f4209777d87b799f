//! Writing entries from the host, as a Matrix Market file, an `.npz` file or an edge list.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use sparsecl::__private::{Batches, check_npz_name, check_text_name, ending};
use sparsecl::ClMatrix;
use sparsecl::io::{Dtype, MatrixMarketWriter, NpzWriter, Triplets};

use crate::console::is_standard;
use crate::names::{Names, is_formula, listing};
use crate::value::FileValue;
use crate::{Console, Result, output};

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Output")]
pub struct Export {
    /// The file to write, through gzip if it ends in .gz [default: standard output]
    #[arg(short, long, global = true, value_name = "FILE")]
    output: Option<PathBuf>,

    /// The format to write [default: by the file's ending]
    #[arg(long, global = true, value_name = "FORMAT")]
    to: Option<FileFormat>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum FileFormat {
    /// Matrix Market
    #[value(alias = "mm")]
    Mtx,
    /// An edge list with commas and a header
    Csv,
    /// An edge list with tabs and a header
    Tsv,
    /// An edge list with tabs and comments, as SNAP has them
    #[value(alias = "edges", alias = "el")]
    Txt,
    /// SciPy's binary format
    Npz,
    /// Matrix Market's dense form, which a dense file keeps
    #[value(skip)]
    Array,
}

/// What only some formats hold.
pub struct Extras {
    /// For Matrix Market and `txt`.
    pub comments: Vec<String>,
    /// For `.npz`, whether the rows and the columns are separate sets.
    pub is_bipartite: bool,
    /// For `.npz`, the type to store in place of the entries' own.
    pub dtype: Option<Dtype>,
}

impl Export {
    /// Whether writing would replace `input`, under any name.
    pub fn replaces(&self, input: &Path) -> bool {
        let input = if is_standard(input) { Path::new("/dev/stdin") } else { input };
        let real = |file: &Path| file.canonicalize().ok().filter(|file| file.is_file());
        self.file().and_then(real).is_some_and(|output| Some(output) == real(input))
    }

    fn file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|file| !is_standard(file))
    }

    /// The format that was asked for, or that the file's name tells.
    fn told_format(&self) -> Result<Option<FileFormat>> {
        let named = |file| FileFormat::from_str(&ending(file), false).ok();
        let format = self.to.or(self.file().and_then(named));
        match (format, self.file()) {
            (Some(FileFormat::Npz), Some(file)) => check_npz_name(file)?,
            (Some(FileFormat::Npz), None) if io::stdout().is_terminal() => {
                return Err("an .npz file is no text for a terminal; name a file with -o".into());
            }
            (_, file) => file.map_or(Ok(()), check_text_name)?,
        }
        Ok(format)
    }

    pub fn format_or(&self, default: FileFormat) -> Result<FileFormat> {
        Ok(self.told_format()?.unwrap_or(default))
    }

    /// The same, but `default` is only for standard output.
    pub fn format(&self, default: FileFormat) -> Result<FileFormat> {
        match (self.told_format()?, self.file()) {
            (None, Some(file)) => {
                let advice = "end it in .mtx, .npz, .csv, .tsv or .txt, or give --to";
                Err(format!("the name {} tells no format; {advice}", file.display()).into())
            }
            (told, _) => Ok(told.unwrap_or(default)),
        }
    }

    /// Writes a computed matrix. Matrix Market gets its names as comments.
    pub fn write_result<T: FileValue>(
        &self,
        console: &mut Console,
        format: FileFormat,
        matrix: &ClMatrix<T>,
        names: &[Names; 2],
        is_bipartite: bool,
    ) -> Result {
        let triplets = Triplets { shape: matrix.shape(), entries: matrix.to_triplets()? };
        self.write_computed(console, format, (triplets, None), names, is_bipartite)
    }

    /// The same from the host. Any batches stand in for the triplets' entries.
    pub fn write_computed<T: FileValue>(
        &self,
        console: &mut Console,
        format: FileFormat,
        (triplets, batches): (Triplets<T>, Option<Batches<T>>),
        names: &[Names; 2],
        is_bipartite: bool,
    ) -> Result {
        let Triplets { shape, entries } = &triplets;
        let whole = Batches { count: entries.len() as u64, pass: &|visit| visit(entries) };
        let comments = match format {
            FileFormat::Mtx => {
                listing(names, batches.unwrap_or(whole), is_bipartite || shape.0 != shape.1)?
            }
            _ => Vec::new(),
        };
        let extras = Extras { comments, is_bipartite, dtype: None };
        self.write_either(console, format, (triplets, batches), names, extras)
    }

    /// Writes the entries. Matrix Market has no `names`.
    pub fn write<T: FileValue>(
        &self,
        console: &mut Console,
        format: FileFormat,
        (triplets, names): (Triplets<T>, &[Names; 2]),
        extras: Extras,
    ) -> Result {
        self.write_either(console, format, (triplets, None), names, extras)
    }

    fn write_either<T: FileValue>(
        &self,
        console: &mut Console,
        format: FileFormat,
        (triplets, batches): (Triplets<T>, Option<Batches<T>>),
        names: &[Names; 2],
        extras: Extras,
    ) -> Result {
        let comments = &extras.comments;
        if format == FileFormat::Npz {
            let writer = npz(triplets, names, &extras)?;
            return output::file(console, self.file(), |out| match batches {
                Some(batches) => writer.write_batches_to(out, batches),
                None => writer.write_to(out),
            });
        }
        if let FileFormat::Mtx | FileFormat::Array = format {
            let mut writer =
                MatrixMarketWriter::from_triplets(triplets)?.comment(&comments.join("\n"));
            if format == FileFormat::Array {
                writer = writer.array()?;
            }
            return output::file(console, self.file(), |out| match batches {
                Some(batches) => writer.write_batches_to(out, batches),
                None => writer.write_to(out),
            });
        }
        if T::IS_COMPLEX {
            let advice = "write a .mtx or .npz file, or drop the values with --pattern";
            return Err(format!("an edge list cannot hold complex values; {advice}").into());
        }
        let entries = &triplets.entries;
        let whole = Batches { count: entries.len() as u64, pass: &|visit| visit(entries) };
        let batches = batches.unwrap_or(whole);
        output::file(console, self.file(), |out| edge_list(out, format, batches, names, comments))
    }
}

/// Names that only count take no array.
fn npz<T: FileValue>(
    triplets: Triplets<T>,
    [rows, columns]: &[Names; 2],
    extras: &Extras,
) -> Result<NpzWriter> {
    let (height, width) = triplets.shape;
    let mut writer = NpzWriter::from_triplets(triplets)?;
    if let Some(dtype) = extras.dtype {
        writer = writer.dtype(dtype)?;
    }
    let first = rows.counts_from().filter(|&first| Some(first) == columns.counts_from());
    if first.is_some() && !extras.is_bipartite {
        return Ok(writer.count_from_one(first == Some(1)));
    }
    // One array is enough to tell two sets of different sizes apart, and the larger may be vast.
    let row_first = rows.counts_from().filter(|_| height > width);
    let column_first = columns.counts_from().filter(|_| width > height);
    if row_first.is_none() {
        writer = writer.names((0..height).map(|index| rows.get(index)))?;
    }
    if column_first.is_none() && (extras.is_bipartite || height != width) {
        writer = writer.column_names((0..width).map(|index| columns.get(index)))?;
    }
    Ok(writer.count_from_one(row_first.or(column_first) == Some(1)))
}

fn edge_list<T: FileValue>(
    out: &mut dyn Write,
    format: FileFormat,
    entries: Batches<T>,
    names: &[Names; 2],
    comments: &[String],
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    let separator = if format == FileFormat::Csv { "," } else { "\t" };
    let has_text = names.iter().any(Names::has_text);
    let escapes = format != FileFormat::Txt && names.iter().any(Names::has_formula);
    if format == FileFormat::Txt {
        for comment in comments {
            writeln!(out, "{}", format!("# {comment}").trim_end())?;
        }
    }
    // Without a header, a first row of text could be taken for one.
    if format != FileFormat::Txt || has_text || entries.count == 0 {
        // The quotes tell the reader to take the escapes off again.
        let source = if escapes { "\"source\"" } else { "source" };
        let titles = &[source, "target", "weight"][..3 - usize::from(T::IS_PATTERN)];
        writeln!(out, "{}", titles.join(separator))?;
    }
    let vertex = |out: &mut BufWriter<_>, names: &Names, index| match has_text {
        true => write!(out, "{}", field(names.get(index).to_string(), escapes)),
        false => write!(out, "{}", names.get(index)),
    };
    (entries.pass)(&mut |batch| {
        batch.iter().try_for_each(|&(source, target, weight)| {
            vertex(&mut out, &names[0], source)?;
            write!(out, "{separator}")?;
            vertex(&mut out, &names[1], target)?;
            match T::IS_PATTERN {
                true => writeln!(out),
                // A float keeps its point or its exponent, and so its type.
                false => writeln!(out, "{separator}{weight:?}"),
            }
        })
    })?;
    out.flush()
}

/// A name behind a `'` if it is a formula, or looks like an escaped one, and in quotes if it could
/// be taken for several fields or for a comment.
fn field(mut name: String, escapes: bool) -> String {
    if escapes && is_formula(&name) {
        name.insert(0, '\'');
    }
    match name.contains([',', ';', '"']) || name.starts_with(['#', '%']) {
        true => format!("\"{}\"", name.replace('"', "\"\"")),
        false => name,
    }
}
