//! Writing entries from the host, as a Matrix Market file or an edge list.

use std::ffi::OsStr;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use sparsecl::io::{MatrixMarketWriter, Triplets, Vertices};

use crate::console::is_standard;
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
}

impl FileFormat {
    /// The format that a file's name tells.
    pub fn of(file: &Path) -> Option<Self> {
        let ending = |file: &Path| {
            file.extension()
                .and_then(OsStr::to_str)
                .map(str::to_lowercase)
        };
        let ending = match ending(file)? {
            zipped if zipped == "gz" => ending(&file.with_extension(""))?,
            ending => ending,
        };
        Self::from_str(&ending, false).ok()
    }
}

impl Export {
    /// Whether writing would replace `input`, under any name.
    pub fn replaces(&self, input: &Path) -> bool {
        let input = if is_standard(input) {
            Path::new("/dev/stdin")
        } else {
            input
        };
        let output = self.output.as_deref().filter(|file| !is_standard(file));
        let real = |file: &Path| file.canonicalize().ok().filter(|file| file.is_file());
        output
            .and_then(real)
            .is_some_and(|output| Some(output) == real(input))
    }

    /// The format that was asked for or that the file's name tells; `default` for standard output.
    pub fn format(&self, default: FileFormat) -> Result<FileFormat> {
        let file = self.output.as_deref().filter(|file| !is_standard(file));
        let (None, Some(file)) = (self.to, file) else {
            return Ok(self.to.unwrap_or(default));
        };
        FileFormat::of(file).ok_or_else(|| {
            let advice = "end it in .mtx, .csv, .tsv or .txt, or give --to";
            format!("the name {} tells no format; {advice}", file.display()).into()
        })
    }

    /// Writes the entries. An edge list's vertices count from 0 unless they have `names`.
    /// CSV and TSV have no place for `comments`.
    pub fn write<T: FileValue>(
        &self,
        console: &mut Console,
        format: FileFormat,
        (triplets, names): (Triplets<T>, Option<&Vertices>),
        comments: &[String],
    ) -> Result {
        let file = self.output.as_deref();
        if format == FileFormat::Mtx {
            let writer = MatrixMarketWriter::from_triplets(triplets)?;
            let writer = writer.comment(&comments.join("\n"));
            return output::file(console, file, |out| writer.write_to(out));
        }
        if T::IS_COMPLEX {
            let advice = "write a .mtx file, or drop the values with --pattern";
            return Err(format!("an edge list cannot hold complex values; {advice}").into());
        }
        output::file(console, file, |out| {
            edge_list(out, format, &triplets, names, comments)
        })
    }
}

fn edge_list<T: FileValue>(
    out: &mut dyn Write,
    format: FileFormat,
    triplets: &Triplets<T>,
    names: Option<&Vertices>,
    comments: &[String],
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    let separator = if format == FileFormat::Csv { ',' } else { '\t' };
    // Text comes last. Without a header, a first row of text could be taken for one.
    let last = names.and_then(|names| names.name(names.len().checked_sub(1)?));
    let has_text = last.is_some_and(|name| name.to_string().parse::<i128>().is_err());
    if format == FileFormat::Txt {
        for comment in comments {
            writeln!(out, "{}", format!("# {comment}").trim_end())?;
        }
    }
    if format != FileFormat::Txt || has_text || triplets.entries.is_empty() {
        let titles = &["source", "target", "weight"][..3 - usize::from(T::IS_PATTERN)];
        writeln!(out, "{}", titles.join(&separator.to_string()))?;
    }
    let vertex = |out: &mut BufWriter<_>, index| match names.and_then(|names| names.name(index)) {
        Some(name) if has_text => write!(out, "{}", quoted(name.to_string())),
        Some(name) => write!(out, "{name}"),
        None => write!(out, "{index}"),
    };
    for &(source, target, weight) in &triplets.entries {
        vertex(&mut out, source)?;
        write!(out, "{separator}")?;
        vertex(&mut out, target)?;
        match T::IS_PATTERN {
            true => writeln!(out)?,
            // A float keeps its point or its exponent, and so its type.
            false => writeln!(out, "{separator}{weight:?}")?,
        }
    }
    out.flush()
}

/// A name in quotes, if it could be taken for several fields or for a comment.
fn quoted(name: String) -> String {
    match name.contains([',', ';', '"']) || name.starts_with(['#', '%']) {
        true => format!("\"{}\"", name.replace('"', "\"\"")),
        false => name,
    }
}
