//! Real graphs and matrices, from the folder in `SPARSECL_DATA`. Run with `make test-data`.

mod communities;
mod graphalytics;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use sparsecl::io::{GraphReader, Input, Merge, read_matrix_market};

use crate::cli::{SCHEDULES, assert_close, sparsecl, stdout, table};
use crate::io::assert_refused;
use crate::model::Matrix;
use crate::support::contexts;

fn data(name: &str) -> PathBuf {
    let folder = std::env::var_os("SPARSECL_DATA").expect("SPARSECL_DATA names the data folder");
    let path = Path::new(&folder).join(name);
    assert!(path.exists(), "{} is missing", path.display());
    path
}

/// The output of a subcommand on each schedule.
fn on_both_schedules(file: &Path, arguments: &str) -> [String; 2] {
    SCHEDULES.map(|schedule| {
        let mut command = sparsecl(&[]);
        command.args(arguments.split_whitespace()).arg(file);
        stdout(command.env("SPARSECL_SCHEDULE", schedule))
    })
}

/// A graph that is read by hand, and searched on the host. Every id from `first` up is a vertex.
struct Reference {
    first: usize,
    graph: Matrix<i32>,
}

impl Reference {
    /// Reads a gzipped SNAP list with ids from 0, or a gzipped symmetric Matrix Market pattern.
    fn read(path: &Path) -> Self {
        let text = std::io::read_to_string(GzDecoder::new(File::open(path).unwrap())).unwrap();
        let is_symmetric = text.starts_with("%%MatrixMarket");
        let first = usize::from(is_symmetric);
        let (mut side, mut edges) = (0, Vec::new());
        let rows = text.lines().filter(|line| !line.starts_with(['#', '%']));
        for row in rows.skip(usize::from(is_symmetric)) {
            let (from, to) = row.split_once([' ', '\t']).unwrap();
            let [from, to] = [from, to].map(|id| id.parse::<usize>().unwrap() - first);
            side = side.max(from.max(to) + 1);
            edges.push((from, to, 1));
            if is_symmetric {
                edges.push((to, from, 1));
            }
        }
        Self { first, graph: Matrix::new((side, side), edges) }
    }

    fn named<T>(&self, values: impl IntoIterator<Item = Option<T>>) -> BTreeMap<u64, T> {
        let pairs = (self.first as u64..).zip(values);
        pairs.filter_map(|(name, value)| Some((name, value?))).collect()
    }

    fn bfs(&self, source: usize) -> BTreeMap<u64, u32> {
        self.named(self.graph.bfs(&[source - self.first]).options())
    }

    fn pagerank(&self, damping: f64, iterations: usize) -> BTreeMap<u64, f64> {
        let ranks = self.graph.pagerank(damping, iterations);
        self.named(ranks.into_iter().map(Some))
    }
}

fn assert_agrees_with_the_reference(name: &str, source: usize) {
    let path = data(name);
    let reference = Reference::read(&path);
    let levels = reference.bfs(source);
    for found in on_both_schedules(&path, &format!("bfs --source {source}")) {
        assert!(table::<u32>(&found) == levels, "the levels differ");
    }
    let ranks = reference.pagerank(0.85, 10);
    for found in on_both_schedules(&path, "pagerank --iterations 10") {
        assert_close(&table(&found), &ranks, 1e-10);
    }
}

#[test]
#[ignore = "needs SPARSECL_DATA"]
fn bfs_and_pagerank_on_a_directed_social_graph() {
    assert_agrees_with_the_reference("graphs/soc-Slashdot0902.txt.gz", 4000);
}

#[test]
#[ignore = "needs SPARSECL_DATA"]
fn bfs_and_pagerank_on_a_road_network() {
    assert_agrees_with_the_reference("graphs/florida-roads.mtx.gz", 1);
}

#[test]
#[ignore = "needs SPARSECL_DATA"]
fn graphs_have_their_known_counts() {
    // Vertices, stored entries, self-loops, and undirected edges without the loops.
    let graphs = [
        ("soc-Slashdot0902.txt.gz", [82_168, 948_464, 78_303, 504_230]),
        ("git_edges.csv", [37_700, 289_003, 0, 289_003]),
        ("email-Enron.txt.gz", [36_692, 367_662, 0, 183_831]),
        ("CA-HepPh.txt", [12_008, 237_010, 32, 118_489]),
        ("squirrel_edges.csv", [5_201, 217_073, 140, 198_353]),
        ("florida-roads.mtx.gz", [1_070_376, 2_687_902, 0, 1_343_951]),
        ("usroads.mtx", [129_164, 330_870, 0, 165_435]),
        ("memplus.mtx", [17_758, 126_150, 17_758, 54_196]),
        ("bayer10.mtx", [13_436, 94_926, 3, 94_803]),
        ("bcsstk13.mtx", [2_003, 83_883, 2_003, 40_940]),
    ];
    let [ctx, _] = contexts();
    for (name, expected) in graphs {
        let path = data(&format!("graphs/{name}"));
        let [directed, undirected] = [false, true].map(|undirected| {
            let reader = GraphReader::new().undirected(undirected).merge(Merge::Min);
            reader.read::<f32>(&ctx, &path).unwrap()
        });
        let entries = directed.adjacency.to_triplets().unwrap();
        let loops = entries.iter().filter(|entry| entry.0 == entry.1).count();
        let edges = (undirected.adjacency.nnz() - loops) / 2;
        let found = [directed.vertices.len(), entries.len(), loops, edges];
        assert_eq!(found, expected, "{name}");
    }
}

/// Asserts that `names` are all the files in a folder.
fn assert_covers<'a>(folder: &str, names: impl IntoIterator<Item = &'a str>) {
    let paths = fs::read_dir(data(folder)).unwrap().map(|entry| entry.unwrap().path());
    let present: BTreeSet<_> = paths.filter(|path| path.is_file()).collect();
    let named = names.into_iter().map(|name| data(folder).join(name));
    assert_eq!(present, named.collect());
}

#[test]
#[ignore = "needs SPARSECL_DATA"]
fn every_valid_matrix_market_file_is_read() {
    // Rows, columns, entries, and SciPy's sum of the real parts that are below 10^18.
    let files = [
        ("fmm_2col_array.mtx", 3, 2, 6, 96.0),
        ("fmm_array_hermitian.mtx", 3, 3, 9, 204.0),
        ("fmm_array_skew-symmetric.mtx", 3, 3, 9, 0.0),
        ("fmm_coordinate_symmetric_row_general_dup.mtx", 3, 3, 6, 120.0),
        ("fmm_coordinate_symmetric_row_general_zero.mtx", 3, 3, 6, 90.0),
        ("fmm_eye3_pattern.mtx", 3, 3, 3, 3.0),
        ("fmm_matrix_array_integer_general.mtx", 3, 2, 6, 72.0),
        ("fmm_nist_ex1_more_freeformat.mtx", 5, 5, 8, 33.335),
        ("fmm_vector_array.mtx", 4, 1, 4, 707.0),
        ("fmm_vector_coordinate.mtx", 4, 1, 3, 707.0),
        ("fmm_windows_lineendings_nist_ex1_more_freeformat.mtx", 5, 5, 8, 33.335),
        ("lagraph_LFAT5_hypersparse.mtx", 2000, 2000, 46, 12581499.9074),
        ("lagraph_empty.mtx", 3, 4, 0, 0.0),
        ("lagraph_full_symmetric.mtx", 4, 4, 16, 282.2043),
        ("lagraph_karate.mtx", 34, 34, 156, 156.0),
        ("lagraph_lp_afiro.mtx", 27, 51, 102, 44.37),
        ("lagraph_matrix_fp32.mtx", 7, 7, 12, 44.0),
        ("lagraph_matrix_int64.mtx", 7, 7, 12, 44.0),
        ("lagraph_skew_fp64.mtx", 6, 6, 20, 0.0),
        ("lagraph_west0067_jumbled.mtx", 67, 67, 294, 34.3087),
        ("spqr_a0.mtx", 0, 0, 0, 0.0),
        ("spqr_a04.mtx", 0, 4, 0, 0.0),
        ("sprs_complex_simple.mtx", 2, 2, 3, 9.0),
        ("sprs_complex_skew-symmetric.mtx", 2, 2, 2, 0.0),
        ("sprs_simple.mm", 5, 5, 8, 33.335),
    ];
    let not_hermitian = "sprs_complex_hermitian.mtx";
    let refused = read_matrix_market::<(f64, f64)>(data("matrix-market").join(not_hermitian));
    assert_refused(refused, 4, "only real numbers on its diagonal");
    assert_covers("matrix-market", files.iter().map(|file| file.0).chain([not_hermitian]));
    for (name, rows, columns, entries, sum) in files {
        let file = read_matrix_market::<(f64, f64)>(data("matrix-market").join(name)).unwrap();
        assert_eq!((file.shape, file.entries.len()), ((rows, columns), entries), "{name}");
        let values = file.entries.iter().map(|&(_, _, (real, _))| real);
        let found: f64 = values.filter(|value| value.abs() < 1e18).sum();
        assert!((found - sum).abs() < 1e-3, "{name}: {found}");

        let path = data("matrix-market").join(name);
        let converted = stdout(sparsecl(&["convert"]).arg(&path));
        let copy = Input::stream(name, converted.as_bytes());
        let reader = GraphReader::new().rectangular(true);
        let exact = |input| reader.read_any(input).unwrap().triplets;
        assert_eq!(exact(copy), exact(Input::from(&path)), "{name}");
    }
    let extremes = read_matrix_market(data("matrix-market/lagraph_matrix_int64.mtx")).unwrap();
    assert_eq!(extremes.entries[..2], [(3, 0, i64::MIN + 8), (0, 1, i64::MAX)]);
}

#[test]
#[ignore = "needs SPARSECL_DATA"]
fn every_invalid_matrix_market_file_is_refused() {
    let files = [
        ("fmm_invalid_bad_banner.mtx", 1, "banner"),
        ("fmm_invalid_bad_value.mtx", 3, "`not_a_double`"),
        ("fmm_invalid_indices_out_of_range_1.mtx", 5, "row `5000`"),
        ("fmm_invalid_indices_out_of_range_3.mtx", 5, "row `0`"),
        ("fmm_invalid_matrix_coord_too_long.mtx", 7, "too many"),
        ("fmm_invalid_truncated_header_1.mtx", 2, "size line"),
        ("fmm_invalid_truncated_line_1.mtx", 5, "found `5 2`"),
        ("fmm_invalid_truncated_lines.mtx", 4, "too few"),
        ("lagraph_mangled13.mtx", 7, "column `9999`"),
        ("lagraph_mangled9.mtx", 4, "square"),
        ("sprs_not_enough_entries.mm", 33, "too few"),
        ("sprs_too_many_elems_in_entry.mm", 5, "found `1 1 1 4`"),
    ];
    assert_covers("matrix-market/invalid", files.map(|file| file.0));
    for (name, line, cause) in files {
        let outcome = read_matrix_market::<f64>(data("matrix-market/invalid").join(name));
        assert!(outcome.as_ref().is_err_and(|error| error.to_string().contains(name)));
        assert_refused(outcome, line, cause);
    }
}

#[test]
#[ignore = "needs SPARSECL_DATA"]
fn graphs_have_their_known_triangles() {
    let graphs = [
        ("soc-Slashdot0902.txt.gz", 602_592),
        ("git_edges.csv", 523_810),
        ("email-Enron.txt.gz", 727_044),
        ("CA-HepPh.txt", 3_358_499),
        ("squirrel_edges.csv", 9_595_609),
        ("florida-roads.mtx.gz", 22_327),
        ("usroads.mtx", 4_237),
        ("memplus.mtx", 318_094),
        ("bayer10.mtx", 281),
        ("bcsstk13.mtx", 342_300),
    ];
    for (name, triangles) in graphs {
        for printed in on_both_schedules(&data(&format!("graphs/{name}")), "triangles") {
            assert_eq!(printed, format!("{triangles}\n"), "{name}");
        }
    }
}
