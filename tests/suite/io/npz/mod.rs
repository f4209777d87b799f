//! SciPy's `.npz`. The files in `fixtures/npz` are SciPy's own, but for `version-1*`.

mod faults;
mod write;

use std::sync::LazyLock;

use sparsecl::io::{
    AnyTriplets, Dtype, FileElement, GraphReader, Input, Merge, NpzWriter, Triplets, Vertices,
    read_npz,
};
use sparsecl::prelude::*;
use sparsecl::{Result, Schedule};

use crate::support::{builder, contexts, open};

type Entries<T> = Vec<(usize, usize, T)>;

fn fixture(name: &str) -> String {
    format!("fixtures/npz/{name}.npz")
}

/// One that gets a small file's entries by way of the host, and two that get its arrays as they are.
fn routes() -> &'static [Context; 3] {
    static ROUTES: LazyLock<[Context; 3]> = LazyLock::new(|| {
        let [cpu, gpu] = [Schedule::Cpu, Schedule::Gpu].map(|s| open(builder(s).grain(1)));
        [contexts()[0].clone(), cpu, gpu]
    });
    &ROUTES
}

fn entries<T: FileElement>(ctx: &Context, name: &str) -> Result<Entries<T>> {
    read_npz(ctx, fixture(name))?.to_triplets()
}

fn names(vertices: &Vertices) -> Vec<String> {
    (0..).map_while(|index| Some(vertices.name(index)?.to_string())).collect()
}

#[test]
fn every_layout_gives_the_same_matrix() {
    use Format::{Coo, Csc, Csr};
    let layouts = [
        ("csr", Csr),
        ("csr-wide", Csr),
        ("big-endian", Csr),
        ("unsorted", Csr),
        ("csc-deflated", Csc),
        ("coo-deflated", Coo),
        ("coo-repeats", Coo),
        ("coords", Coo),
    ];
    let expected = [(0, 1, 1.0), (0, 3, 2.0), (2, 0, 0.0), (2, 2, 100.0)];
    for (name, format) in layouts {
        for ctx in routes() {
            assert_eq!(entries::<f32>(ctx, name).unwrap(), expected, "{name}");
        }
        let bytes = std::fs::read(fixture(name)).unwrap();
        let streamed = read_npz::<f32>(&routes()[1], Input::stream("-", &bytes[..])).unwrap();
        assert_eq!((streamed.shape(), streamed.format()), ((3, 4), format), "{name}");
        assert_eq!(streamed.to_triplets().unwrap(), expected, "{name}");
    }
}

#[test]
fn a_vector_is_a_column_and_a_matrix_may_be_empty() {
    for ctx in routes() {
        for name in ["vector-coo", "vector-csr"] {
            let x = read_npz::<i64>(ctx, fixture(name)).unwrap();
            assert_eq!((x.shape(), x.to_triplets().unwrap()), ((4, 1), vec![(1, 0, 7), (3, 0, 9)]));
        }
        let empty = read_npz::<f32>(ctx, fixture("empty")).unwrap();
        assert_eq!((empty.shape(), empty.nnz()), ((2, 3), 0));
    }
}

#[test]
fn every_element_type_comes_in_and_goes_out_exactly() {
    fn check<T: FileElement>(dtype: Dtype, [first, second]: [T; 2]) {
        let expected = [(0, 1, first), (1, 0, second)];
        for ctx in &routes()[..2] {
            let a = read_npz::<T>(ctx, fixture(&dtype.to_string())).unwrap();
            assert_eq!(a.to_triplets().unwrap(), expected);
            let file = write::bytes(sparsecl::io::NpzWriter::new(&a).unwrap());
            let input = || Input::stream("-", &file[..]);
            assert_eq!(GraphReader::new().read_any(input()).unwrap().dtype, Some(dtype));
            assert_eq!(read_npz::<T>(ctx, input()).unwrap().to_triplets().unwrap(), expected);
        }
    }
    check(Dtype::Bool, [false, true]);
    check(Dtype::U8, [0, u8::MAX]);
    check(Dtype::U16, [0, u16::MAX]);
    check(Dtype::U32, [0, u32::MAX]);
    check(Dtype::U64, [0, u64::MAX]);
    check(Dtype::I8, [i8::MIN, i8::MAX]);
    check(Dtype::I16, [i16::MIN, i16::MAX]);
    check(Dtype::I32, [i32::MIN, i32::MAX]);
    check(Dtype::I64, [i64::MIN, i64::MAX]);
    check(Dtype::F32, [f32::MIN, f32::MAX]);
    check(Dtype::F64, [f64::MIN, f64::MAX]);
    check(Dtype::Complex64, [(1.0_f32, 2.0_f32), (0.0, -0.5)]);
    check(Dtype::Complex128, [(1.0, 2.0), (0.0, -0.5)]);
}

#[test]
fn a_value_is_read_in_any_type_that_holds_it() {
    for ctx in &routes()[..2] {
        let whole = entries::<u8>(ctx, "csr").unwrap();
        assert_eq!(whole, [(0, 1, 1), (0, 3, 2), (2, 0, 0), (2, 2, 100)]);
        assert_eq!(entries::<bool>(ctx, "uint16").unwrap(), [(0, 1, false), (1, 0, true)]);
        assert_eq!(entries::<(f32, f32)>(ctx, "int8").unwrap()[0].2, (-128.0, 0.0));
        faults::assert_invalid(entries::<u8>(ctx, "int8"), "`-128` does not fit in u8");
        faults::assert_invalid(entries::<f32>(ctx, "float64"), "does not fit in f32");
        faults::assert_invalid(entries::<f64>(ctx, "complex64"), "complex values");
        faults::assert_invalid(entries::<i64>(ctx, "version-1-from-one"), "`1.5` is not a whole");
    }
}

#[test]
fn repeats_add_up_as_in_scipy_unless_a_rule_is_given() {
    for ctx in &routes()[..2] {
        assert_eq!(entries::<f32>(ctx, "bool-repeats").unwrap(), [(0, 1, 1.0), (1, 0, 1.0)]);
        assert_eq!(entries::<bool>(ctx, "bool-repeats").unwrap(), [(0, 1, true), (1, 0, true)]);
        let reader = GraphReader::new().rectangular(true);
        for (reader, expected) in [
            (reader.clone().default_merge(Merge::Min), 100.0),
            (reader.clone().merge(Merge::Last), 40.0),
        ] {
            let graph = reader.read::<f32>(ctx, fixture("unsorted")).unwrap();
            assert_eq!(graph.adjacency.to_triplets().unwrap()[3], (2, 2, expected));
        }
    }
}

#[test]
fn an_undirected_graph_is_the_same_from_the_arrays_as_by_way_of_the_host() {
    let (alike, unlike, vast) =
        ([(1, 0, 5), (3, 3, 2)], [(1, 0, 9), (2, 0, 1)], [(1, 0, i32::MAX)]);
    let rules = [Merge::Sum, Merge::Min, Merge::Max, Merge::First, Merge::Last];
    let plain = GraphReader::new().undirected(true);
    let readers = rules.map(|rule| [plain.clone().merge(rule), plain.clone().default_merge(rule)]);
    for more in [&alike[..], &unlike, &vast] {
        let entries = [&[(0, 1, 5), (0, 2, 7), (3, 1, 0)], more].concat();
        let file =
            write::bytes(NpzWriter::from_triplets(Triplets { shape: (4, 4), entries }).unwrap());
        for reader in readers.iter().flatten().chain([&plain]) {
            let [host, cpu, gpu] = routes().each_ref().map(|ctx| {
                let graph = reader.read::<i32>(ctx, Input::stream("a.npz", &file[..]));
                graph.and_then(|it| it.adjacency.to_triplets()).map_err(|error| error.to_string())
            });
            assert!(host == cpu && host == gpu, "{reader:?}: {host:?} {cpu:?} {gpu:?}");
            assert!(host.is_ok() || more != alike);
        }
    }
}

#[test]
fn booleans_are_a_pattern_unless_one_is_false() {
    let read = |name| GraphReader::new().read_any(fixture(name)).unwrap().triplets;
    assert!(matches!(read("bool-repeats"), AnyTriplets::Pattern(a) if a.entries.len() == 2));
    assert!(matches!(read("bool"), AnyTriplets::Integer(a) if a.entries == [(0, 1, 0), (1, 0, 1)]));
    for (name, is_weighted) in [("bool-repeats", false), ("bool", true)] {
        let graph = GraphReader::new().read::<f32>(&routes()[1], fixture(name)).unwrap();
        assert_eq!(graph.is_weighted, is_weighted);
    }
}

#[test]
fn vertices_count_from_zero_or_have_their_names_in_the_files_order() {
    for (name, expected) in [
        ("path", ["0", "1", "2"]),
        ("named", ["zoë", "東京", "007"]),
        ("numbered", ["30", "-1", "20"]),
    ] {
        let reader = GraphReader::new().undirected(true);
        let graph = reader.read::<i64>(&routes()[1], fixture(name)).unwrap();
        assert_eq!(names(&graph.vertices), expected);
        assert_eq!(expected.map(|name| graph.vertices.index_of(name)), [0, 1, 2].map(Some));
        assert_eq!(graph.vertices.index_of("7"), None);
        let both_ways = [(0, 1, 5), (1, 0, 5), (1, 2, 7), (2, 1, 7)];
        assert_eq!(graph.adjacency.to_triplets().unwrap(), both_ways);
    }
    let file = GraphReader::new().rectangular(true).read_any(fixture("named-columns")).unwrap();
    assert_eq!(names(&file.vertices), ["0", "1", "2"]);
    assert_eq!(names(file.vertices.columns()), ["d", "c", "é", "a"]);
}

#[test]
fn files_of_version_1_open_whole() {
    let read =
        |name| GraphReader::new().rectangular(true).read_edges::<f64>(fixture(name)).unwrap();
    let (friends, vertices) = read("version-1");
    assert_eq!(friends.entries, [(1, 2, 9.0), (2, 0, 2.0), (2, 1, 3.0), (3, 1, 1.0)]);
    assert_eq!(names(&vertices), ["Lee, Kim", "ann", "bob", "dee"]);

    let (triangle, vertices) = read("version-1-from-one");
    assert_eq!(triangle.entries, [(0, 1, 1.5), (1, 2, 2.5), (2, 0, 0.25)]);
    assert_eq!(names(&vertices), ["1", "2", "3", "4"]);

    let (members, vertices) = read("version-1-bipartite");
    assert_eq!(members.entries, [(0, 1, 1.0), (1, 2, 1.0), (2, 0, 1.0)]);
    assert!(vertices.is_bipartite());
    assert_eq!([&vertices, vertices.columns()].map(names), [["1", "2", "3"]; 2]);
}

#[test]
fn progress_is_reported_against_the_files_size() {
    let (path, mut last) = (fixture("csr"), (0, None));
    let input = Input::from(&path).on_progress(|done, total| last = (done, total));
    GraphReader::new().rectangular(true).read_any(input).unwrap();
    let size = std::fs::metadata(&path).unwrap().len();
    assert_eq!(last, (size, Some(size)));
}
