//! Edge lists, under every option: names and indices must agree, and must survive being written.

#![no_main]

use sparsecl::io::{FileElement, GraphReader, Input, Triplets, Vertices};
use sparsecl_fuzz::{Case, assert_same, positions};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some(case) = Case::new(data) else { return };
    match case.element % 4 {
        0 => check::<f64>(&case),
        1 => check::<i8>(&case),
        2 => check::<u64>(&case),
        _ => check::<bool>(&case),
    }
});

fn check<T: FileElement>(case: &Case) {
    let graph = case.read(|input| case.reader().read_edges::<T>(input));
    if case.element & 4 == 4 {
        case.check_contents(graph.as_ref().map(|graph| positions(&graph.0)));
    }
    let Some((edges, vertices)) = graph else {
        return;
    };
    let file = || Input::stream("file", case.file);
    let is_used = |index| edges.entries.iter().any(|e| e.0 == index || e.1 == index);
    let pattern = case.reader().read_pattern(file());
    // Only then is the file all that an edge list can say.
    if pattern.is_ok_and(|file| file.is_edge_list)
        && !vertices.is_bipartite()
        && (0..vertices.len()).all(is_used)
    {
        round_trip(&edges, &vertices);
    }
}

fn round_trip<T: FileElement>(edges: &Triplets<T>, vertices: &Vertices) {
    assert_eq!(edges.shape, (vertices.len(), vertices.len()));
    let name = |index| vertices.name(index).unwrap().to_string();
    for index in 0..vertices.len() {
        assert_eq!(vertices.index_of(&name(index)), Some(index));
    }
    let mut text = String::from("source,target,weight\n");
    for &(source, target, weight) in &edges.entries {
        let [source, target] = [source, target].map(|end| name(end).replace('"', "\"\""));
        text += &format!("\"{source}\",\"{target}\",{weight:?}\n");
    }
    let reader = GraphReader::new().header(true).text_names(true);
    let again = reader.read_edges(Input::stream("written", text.as_bytes())).unwrap();
    assert_same(edges, &again.0);
    assert!(vertices.agrees_with(&again.1));
}
