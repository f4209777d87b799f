//! Files that are read in shares give what one reader gets, or its error.

use std::fs;
use std::path::{Path, PathBuf};

use sparsecl::distributed::{self, Cluster, DistMatrix};
use sparsecl::io::{self, AnyTriplets, FileContents, GraphReader, Merge, Triplets, generate};
use sparsecl::{Error, Result, algorithm};

use super::faults::shared_error;
use super::{Case, assert_same, both, cases, on_every_grid};

pub const CASES: &[Case] = cases![
    small_files,
    long_files,
    long_files_with_faults,
    merged_on_the_devices,
    archives,
    generated
];
pub const FATAL: &[Case] = cases![killed_while_writing, one_panics];

/// With their padding, these fill several of a reader's blocks, so every process has some.
const LINES: usize = 1200;
const PADDING: usize = 1000;

fn path_of(name: &str) -> PathBuf {
    Path::new(&std::env::var_os("SPARSECL_FOLDER").unwrap()).join(name)
}

fn written(cluster: &Cluster, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let write =
        || sparsecl::__private::write_file(path_of(name), |out| out.write_all(bytes.as_ref()));
    cluster.together(|| if cluster.rank() == 0 { write() } else { Ok(()) }).unwrap();
    path_of(name)
}

/// A line for each entry, and one for all else.
fn described(file: FileContents) -> (Vec<String>, String) {
    fn lines<T: std::fmt::Debug>(kind: &str, of: Triplets<T>) -> (Vec<String>, String) {
        (
            of.entries.iter().map(|it| format!("{it:?}\n")).collect(),
            format!("{kind} {:?}", of.shape),
        )
    }
    let (entries, kind) = match file.triplets {
        AnyTriplets::Pattern(it) => lines("pattern", it),
        AnyTriplets::Integer(it) => lines("integer", it),
        AnyTriplets::Unsigned(it) => lines("unsigned", it),
        AnyTriplets::Real(it) => lines("real", it),
        AnyTriplets::Complex(it) => lines("complex", it),
        other => panic!("{other:?}"),
    };
    let names = [&file.vertices, file.vertices.columns()]
        .map(|set| Vec::from_iter((0..).map_while(|at| set.name(at))));
    (
        entries,
        format!(
            "{kind} {names:?} {} {:?} {:?}",
            file.repeats, file.unread_columns, file.assumptions
        ),
    )
}

/// Returns how many entries this process has read, or the error.
#[track_caller]
fn assert_read_alike(cluster: &Cluster, reader: &GraphReader, path: &Path) -> Result<usize> {
    let whole = (cluster.rank() == 0).then(|| reader.read_any(path).map(described));
    let (own, facts) = match reader.read_any_distributed(cluster, path) {
        Ok(share) => described(share),
        refused => {
            let error = shared_error(cluster, refused);
            if let Some(whole) = whole {
                assert_eq!(error.to_string(), whole.unwrap_err().to_string());
            }
            return Err(error);
        }
    };
    let all = String::from_utf8(cluster.all_gather(own.concat().as_bytes())?).unwrap();
    let all_facts = cluster.all_gather(facts.as_bytes())?;
    if let Some((mut expected, facts)) = whole.map(Result::unwrap) {
        let mut found = Vec::from_iter(all.split_inclusive('\n'));
        found.sort();
        expected.sort();
        assert!(found == expected, "{}", path.display());
        assert!(all_facts == facts.repeat(cluster.size()).as_bytes(), "{}", path.display());
    }
    Ok(own.len())
}

fn small_files(cluster: &Cluster) -> Result<()> {
    let mut files = Vec::from_iter(
        ["fixtures/ordinary", "fixtures/npz", "fixtures/npz/refused"]
            .iter()
            .flat_map(|folder| fs::read_dir(folder).unwrap().map(|it| it.unwrap().path())),
    );
    files.retain(|path| path.is_file());
    files.sort();
    let (metis, others): (Vec<_>, _) =
        files.into_iter().partition(|path| path.extension().is_some_and(|it| it == "graph"));
    let reader = GraphReader::new().rectangular(true).default_merge(Merge::Sum);
    assert!(
        others.iter().filter(|path| assert_read_alike(cluster, &reader, path).is_ok()).count() > 40
    );
    for (path, cause) in [(&*metis[0], "convert it"), (Path::new("/dev/null"), "regular file")] {
        assert!(shared_error(cluster, cluster.read::<i32>(path)).to_string().contains(cause));
    }
    assert!(assert_read_alike(cluster, &reader, Path::new("no such file")).is_err());
    Ok(())
}

/// A line for each of many edges, among which some are repeated or reversed far apart.
fn text(head: &str, end: &str, line: impl Fn(usize, [usize; 3]) -> String) -> String {
    let edge = |at: usize| [at * 7 % 41 + 1, at * at % 37 + 1, at % 3 + 1];
    let lines = (0..LINES).map(|at| format!("{}{}{end}", line(at, edge(at)), " ".repeat(PADDING)));
    head.to_owned() + &lines.collect::<String>()
}

fn plain(_: usize, [i, j, w]: [usize; 3]) -> String {
    format!("{i} {j} {w}")
}

/// Plain lines, but for one.
fn with_line(place: usize, line: &str) -> impl Fn(usize, [usize; 3]) -> String {
    move |at, edge| if at == place { line.into() } else { plain(at, edge) }
}

fn banner(kind: &str, entries: usize) -> String {
    format!("%%MatrixMarket matrix coordinate {kind}\n% a remark\n41 41 {entries}\n")
}

fn long_files(cluster: &Cluster) -> Result<()> {
    let csv = |_, [i, j, w]: [usize; 3]| format!("{},{},{w}", i * 1000, j * 1000);
    // Every line end but the last of a row is within quotes.
    let noted = |_, [i, j, _]: [usize; 3]| format!("v{i},v{j},\"{}\"", "1,2,3\n".repeat(200));
    let lower = |_, [i, j, w]: [usize; 3]| format!("{} {} {w}", i.max(j), i.min(j));
    let wide = text("\u{feff}source,target,weight\n", "\n", csv)
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let files: [(_, Vec<u8>); 10] = [
        ("general.mtx", text(&banner("integer general", LINES), "\r\n", plain).into()),
        ("symmetric.mtx.gz", text(&banner("real symmetric", LINES), "\n", lower).into()),
        (
            "array.mtx",
            text("%%MatrixMarket matrix array real general\n60 60\n", "\n", plain).into(),
        ),
        (
            "roads.gr",
            text(&format!("p sp 41 {LINES}\n"), "\n", |at, edge| format!("a {}", plain(at, edge)))
                .into(),
        ),
        ("returns.txt", text("", "\r", plain).trim_end().into()),
        (
            "late-fraction.txt",
            text("# Undirected graph\n", "\n", with_line(LINES - 9, "99.0 1 0.5")).into(),
        ),
        (
            "late-repeat.txt",
            text("", "\n", |at, _| format!("{} {}", at % (LINES - 1), at % 11)).into(),
        ),
        ("marked.csv", text("\u{feff}source,target,weight\n", "\r\n", csv).into()),
        ("wide.csv", wide),
        ("noted.csv", text("source,target,note\n", "\n", noted).into()),
    ];
    let readers = [
        GraphReader::new().default_merge(Merge::Sum),
        GraphReader::new().undirected(true).merge(Merge::Last),
    ];
    for (name, bytes) in files {
        let path = written(cluster, name, bytes);
        for reader in &readers {
            assert!(assert_read_alike(cluster, reader, &path)? > 0, "{name}");
        }
    }
    let (reader, path) = (&readers[0].clone().undirected(true), path_of("marked.csv"));
    let (spread, whole) = (
        reader.read_distributed::<i32>(cluster, &path)?,
        reader.read::<i32>(cluster.context(), &path)?,
    );
    assert!(
        spread.is_undirected && spread.is_weighted && spread.vertices.index_of("2000") == Some(1)
    );
    assert_same(Ok(spread.adjacency), Ok(whole.adjacency));
    Ok(())
}

/// Repeats and reverses under each kind of rule, and searches that rely on the reverses.
fn merged_on_the_devices(cluster: &Cluster) -> Result<()> {
    let graph = generate::rmat::<i32>(6, 4, 2)?;
    let again = graph.entries.iter().step_by(3).map(|&(i, j, w)| (i, j, w % 7));
    let lines = graph.entries.iter().copied().chain(again);
    let lines = Vec::from_iter(lines.map(|(i, j, w)| format!("{} {} {w}\n", i + 1, j + 1)));
    let head = format!("%%MatrixMarket matrix coordinate integer general\n64 64 {}\n", lines.len());
    let list = written(cluster, "list.txt", lines.concat());
    let matrix = written(cluster, "matrix.mtx", head + &lines.concat());
    for (path, undirected) in [(&list, false), (&list, true), (&matrix, false), (&matrix, true)] {
        let plain = GraphReader::new().undirected(undirected);
        let merging = [Merge::Min, Merge::Last].map(|rule| plain.clone().merge(rule));
        for reader in [plain.clone().default_merge(Merge::Sum), plain].into_iter().chain(merging) {
            assert_same(
                reader.read_distributed::<i32>(cluster, path).map(|it| it.adjacency),
                reader.read::<i32>(cluster.context(), path).map(|it| it.adjacency),
            );
        }
    }
    let reader = GraphReader::new().undirected(true).merge(Merge::Max);
    let whole = reader.read::<i32>(cluster.context(), &matrix)?.adjacency;
    for cluster in &on_every_grid(cluster) {
        let spread = reader.read_distributed::<i32>(cluster, &matrix)?.adjacency;
        let source = graph.entries[0].0;
        assert_same(distributed::algorithm::bfs(&spread, source), algorithm::bfs(&whole, source));
        assert_same(
            distributed::algorithm::bfs_parents(&spread.t(), source),
            algorithm::bfs_parents(&whole, source),
        );
    }
    Ok(())
}

fn long_files_with_faults(cluster: &Cluster) -> Result<()> {
    let (late, general) = (LINES - 9, banner("integer general", LINES));
    let two_faults =
        |at, edge| if at > LINES / 2 && at % 100 == 0 { "1 2 x".into() } else { plain(at, edge) };
    let numbered = |at: usize, _| format!("{} {}", at % 50 + 1, at / 50 + 1);
    let files = [
        (text(&general, "\n", with_line(late, "1 42 1")), Some(late + 4)),
        (text(&general, "\r", two_faults), Some(LINES / 2 + 104)),
        (text(&banner("integer general", late), "\n", plain), Some(late + 4)),
        (text(&banner("integer general", LINES + 1), "\n", plain), Some(LINES + 3)),
        (text("", "\n", with_line(late, "seven 1 1")), Some(late + 1)),
        (text("", "\n", with_line(late, "1 2 3 4")), Some(late + 1)),
        (text(&format!("50 {LINES}\n"), "\n", numbered), Some(1)),
        (text("source target weight\n", "\n", with_line(late, "source target 1")), Some(late + 2)),
    ];
    for (text, expected) in files {
        let path = written(cluster, "faulty", text);
        match assert_read_alike(cluster, &GraphReader::new().default_merge(Merge::Sum), &path) {
            Err(Error::Parse { line, .. }) => assert_eq!(Some(line as usize), expected),
            other => panic!("{other:?}"),
        }
    }
    let twins = |at, _| {
        if at == late {
            "1 2 1"
        } else if at == 0 {
            "2 1 1"
        } else {
            "3 3 1"
        }
        .into()
    };
    let path =
        written(cluster, "twins.mtx", text(&banner("integer symmetric", LINES), "\n", twins));
    let error = shared_error(cluster, cluster.read::<i32>(path)).to_string();
    assert!(error.contains("(1, 2) is already implied by (2, 1)"), "{error}");
    Ok(())
}

fn archives(cluster: &Cluster) -> Result<()> {
    let sparse = generate::uniform((5000, 70), 30, 1)?;
    for (matrix, name) in
        [(&sparse, "coo.npz"), (&generate::rmat(6, 4, 2)?, "csr.npz"), (&sparse, "a.mtx")]
    {
        let ((spread, whole), path) = (both::<i32>(cluster, matrix)?, path_of(name));
        spread.write(&path)?;
        let mut expected = Vec::new();
        match name.ends_with("npz") {
            true => io::NpzWriter::new(&whole)?.write_to(&mut expected).unwrap(),
            false => io::MatrixMarketWriter::new(&whole)?.write_to(&mut expected).unwrap(),
        }
        assert!(fs::read(&path).unwrap() == expected, "{name}");
        assert_same(cluster.read::<i32>(&path), Ok(whole));
        let nowhere = shared_error(cluster, spread.write(path_of("no/folder.npz")));
        assert!(matches!(nowhere, Error::Io { path, .. } if path.ends_with("folder.npz")));
    }
    // One value is changed, which only the checksum of all shares shows.
    let mut bytes = fs::read(path_of("csr.npz")).unwrap();
    let values = bytes.windows(8).position(|name| name == b"data.npy").unwrap();
    bytes[values + 400] ^= 1;
    let damaged =
        assert_read_alike(cluster, &GraphReader::new(), &written(cluster, "damaged.npz", bytes));
    assert!(damaged.unwrap_err().to_string().contains("checksum"));
    Ok(())
}

fn generated(cluster: &Cluster) -> Result<()> {
    let rmat = distributed::generate::rmat::<i32>(cluster, 7, 5, 9)?;
    assert_eq!(rmat.to_triplets()?, generate::rmat(7, 5, 9)?.entries);
    for (rows, columns) in [(9, 4), (1, 2)] {
        let grid = distributed::generate::grid::<i32>(cluster, rows, columns, 9)?;
        assert_eq!(grid.to_triplets()?, generate::grid(rows, columns, 9)?.entries);
    }
    Ok(())
}

/// The first process has begun the new file, and waits for the last one's entries.
fn killed_while_writing(cluster: &Cluster) -> Result<()> {
    let a = DistMatrix::from_triplets(cluster, (9, 9), [(cluster.rank(), 0, 1)])?;
    if cluster.rank() + 1 == cluster.size() {
        let own = std::process::id();
        std::process::Command::new("sh")
            .args(["-c", &format!("sleep 0.2; kill -KILL {own}")])
            .status()
            .unwrap();
    }
    a.write(path_of("old.mtx"))
}

fn one_panics(cluster: &Cluster) -> Result<()> {
    drop(std::panic::take_hook());
    cluster.together(|| {
        assert_ne!(cluster.rank(), 1, "on purpose");
        Ok(())
    })
}
