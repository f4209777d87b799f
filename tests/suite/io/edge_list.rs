use sparsecl::Result;
use sparsecl::io::GraphReader;

use super::{assert_refused, with_file};

/// The edges as `source>target:weight`, in the file's order.
fn read_with(reader: GraphReader, content: impl AsRef<[u8]>) -> Result<String> {
    let (edges, vertices) = with_file("edges.txt", content, |path| reader.read_edges::<f64>(path))?;
    let name = |index| vertices.name(index).unwrap();
    let show = |&(from, to, weight): &_| format!("{}>{}:{weight}", name(from), name(to));
    Ok(edges.entries.iter().map(show).collect::<Vec<_>>().join(" "))
}

fn read(content: impl AsRef<[u8]>) -> Result<String> {
    read_with(GraphReader::new(), content)
}

#[track_caller]
fn assert_all_read_as(expected: &str, contents: &[&str]) {
    for content in contents {
        let outcome = read(content).map_err(|error| error.to_string());
        assert_eq!(outcome.as_deref(), Ok(expected), "{content:?}");
    }
}

#[test]
fn messy_files_read_as_clean_ones() {
    assert_all_read_as(
        "1>20:0.5 20>3:2",
        &[
            "1 20 0.5\n20 3 2\n",
            "# FromNodeId\tToNodeId\r\n1\t20\t.5\r\n\r\n% note\r\n#9 9 9\r\n  20   3 \t2 # why",
            "1 20\t0.5\n20 3\t2",
            "1,\t20,\t0.5\n20,\t3,\t2",
            "1.0,2.0e1,0.5\n020,3.000,2",
            "\u{feff}source,target,weight\n1,20,0.5\n,,\n20,3,2\n,,\n",
            ",,\nSource ; Target ; Weight ;\n1 ; 20 ; 0.5 ;\n20 ; 3 ; 2 ;",
            "\"a\", \"b\", \"c\"\n\"1\", \"20\", \"0.5\"\n\"20\", \"3\", \"2\"",
            "weight,ToNodeId,FromNodeId\n0.5,20,1\n2,3,20",
            "weight,id_2,id_1\n0.5,20,1\n2,3,20",
            "id,src,dst,kind,miles\n7,1,20,\"road, paved\",0.5\n8,20,3,,2",
            "target,whence,weight\n20\u{a0},1,0.5\n3,20,2",
            "sep=;\r\nfrom, where;to;weight\n1;20;0.5\n20;3;2",
            "source,,target,,weight\n1,,20,,0.5\n20,,3,,2",
            ",1,,20,0.5\n,20,,3,2",
            ",a,b,weight\n0,1,20,0.5\n1,20,3,2",
            "note\tfrom\tto\tcost\tmore\n\t1\t20\t0.5\nsome text\t20\t3\t2\tx",
        ],
    );
}

#[test]
fn an_edge_without_a_weight_weighs_one() {
    let files = [
        "5 6",
        "id_1,id_2\n5,6",
        "u v\n5 6",
        "node0,node1\n5,6",
        "source,target,kind\n5,6,road",
        "Source,Target,Type,Id,Label\n5,6,Directed,0,",
    ];
    assert_all_read_as("5>6:1", &files);
}

#[test]
fn labels_are_passed_over_unless_weights_are_wanted() {
    let content = "5 6 road\n6 5 rail";
    let (edges, _) = with_file("a", content, |path| GraphReader::new().read_edges(path)).unwrap();
    assert_eq!(edges.entries, [(0, 1, true), (1, 0, true)]);
    assert_refused(read(content), 1, "the weight `road`");
}

#[test]
fn vertices_may_be_text() {
    assert_all_read_as(
        "New York>Zoë \"Z\":1 Zoë \"Z\">007:1",
        &[
            "from,to\nNew York,\"Zoë \"\"Z\"\"\"\n\"Zoë \"\"Z\"\"\",007",
            "New York\tZoë \"Z\"\n# note\nZoë \"Z\"\t007",
        ],
    );
    assert_all_read_as("node1>node2:1 node3>node4:1", &["node1 node2\nnode3 node4"]);
    assert_all_read_as("Zoë>zoë:1 Zoë>b:1", &["Zoë,zoë\nZoe\u{308},b"]);
    let commented = ["#source,target\na,b\nb,c", "#made,today\nfrom,to\na,b\nb,c"];
    assert_all_read_as("a>b:1 b>c:1", &commented);
    assert_all_read_as("a>b:inf c>d:2", &["a,b,inf\nc,d,2"]);
}

#[test]
fn vertices_are_those_that_occur_in_ascending_order() {
    let content = "18446744073709551615 10\n9 -9223372036854775808\n-1 10";
    let reader = GraphReader::new();
    let (edges, vertices) = with_file("a", content, |path| reader.read_edges(path)).unwrap();
    assert_eq!(edges.entries, [(4, 3, true), (2, 0, true), (1, 3, true)]);
    let names = [
        "-9223372036854775808",
        "-1",
        "9",
        "10",
        "18446744073709551615",
    ];
    for (index, name) in names.into_iter().enumerate() {
        assert_eq!(vertices.name(index).unwrap().to_string(), name);
        assert_eq!(vertices.index_of(name), Some(index));
    }
    assert!(vertices.name(5).is_none());
    assert_eq!(vertices.index_of("009"), Some(2));
    assert_eq!(vertices.index_of("8"), None);
}

#[test]
fn a_file_without_edges_is_an_empty_graph_unless_it_is_empty() {
    assert_all_read_as("", &["source,target\n", "# nothing\n"]);
    assert_refused(read(""), 1, "empty");
}

#[test]
fn a_faulty_row_is_refused_with_its_line_and_cause() {
    let cases = [
        ("1 2\n3", 2, "as on line 1, but found 1"),
        ("1 2\n3 4 5", 2, "but found 3"),
        ("1 2 3\n3 4", 2, "but found 2"),
        ("1,2\n3;4", 2, "separated by commas"),
        ("1 2 3 4", 1, "give any further columns a header"),
        (
            "Report,,\n\nsource,target\n1,2",
            1,
            "start a title with `#`",
        ),
        ("source,weight\n1,2", 1, "needs a source and a target"),
        ("source,target\n1,2,3", 2, "but found 3"),
        ("source,target,weight\n1,2,", 2, "the weight is missing"),
        ("source\ttarget\tkind\n\t2\t3", 2, "the source is missing"),
        ("source;target;weight\n1;2;0,5", 2, "with a point"),
        ("1 2 0,5", 1, "with a point"),
        ("1,,2\n2,,3\n3,4,5", 3, "column 2 has a value here"),
        ("#N/A,2\n2,3", 1, "`#N/A` is a spreadsheet's error"),
        ("1,2\n2,3\n#REF!,1", 3, "`#REF!` is a spreadsheet's error"),
        ("1,2,n/a", 1, "the weight `n/a` is not a number"),
        ("from,to\n\"a,b", 2, "not closed"),
        ("from,to\n\"a\"x,b", 2, "follows a closing quote"),
        ("from,to\na\tb,c", 2, "control character"),
    ];
    for (content, line, cause) in cases {
        assert_refused(read(content), line, cause);
    }
    assert_refused(read(b"from,to\nZo\xeb,b"), 2, "not UTF-8");
}

#[test]
fn an_ambiguous_file_is_refused_with_the_way_out() {
    let cases = [
        ("person,friend\nann,bob", 1, "header or an edge"),
        ("src_a,dst_a\nsrc_b,dst_b", 1, "header or an edge"),
        ("from_city,to_city,2020\na,b,5", 1, "header or an edge"),
        ("start,end\nend,bob", 1, "header or an edge"),
        ("1,2\n2,3\n3,4x", 3, "`4x` is not a 64-bit whole number"),
        ("1,2\n2,18446744073709551616", 2, "--text-names"),
        ("#rust,ann\nann,bob\nbob,cy", 1, "comment or an edge"),
        (
            "from,to\n#note\n#rust,ann\nann,bob",
            3,
            "comment or an edge",
        ),
        ("from,to\n#rust,ann", 2, "comment or an edge"),
        ("from,to\nann,#rust\n#rust,bob", 3, "comment or an edge"),
        (
            "from,to,year,miles\n1,2,1999,7",
            1,
            "call one of them `weight`",
        ),
    ];
    for (content, line, cause) in cases {
        assert_refused(read(content), line, cause);
    }
}

#[test]
fn options_settle_what_is_ambiguous() {
    let read = |reader, content| read_with(reader, content).unwrap();
    let new = GraphReader::new;
    assert_eq!(read(new().header(true), "x,y\na,b"), "a>b:1");
    assert_eq!(read(new().header(true), "0,1\n5,6"), "5>6:1");
    assert_eq!(read(new().header(false), "x,y\na,b"), "x>y:1 a>b:1");
    assert_eq!(read(new().text_names(true), "7,007\n1,x"), "7>007:1 1>x:1");
    assert_eq!(
        read(new().undirected(true), "1 2 5\n3 3 6"),
        "1>2:5 2>1:5 3>3:6"
    );
}

#[test]
fn titles_are_matched_by_their_words_and_in_pairs() {
    let files = [
        "kind,from_city,to_city\nx,5,6",
        "source,from,to\n9,5,6",
        "target_user,source_user\n6,5",
        "TargetGene,regulator\n6,5",
        "source_name,source_id,target_id\nx,5,6",
        "source,target,start,end\n5,6,7,8",
        "kind,user1,user2\nx,5,6",
        "tonodeid,fromnodeid\n6,5",
        "id,source,target\n9,5,6",
    ];
    assert_all_read_as("5>6:1", &files);
    let unclear = [
        "source_name,source_id,target_id,target_name\na,1,2,b",
        "source,target,from,to\n1,2,3,4",
        "user,friend,start_time,end_time\n1,2,3,4",
        "date,user,target\n1,2,3",
    ];
    for content in unclear {
        assert_refused(read(content), 1, "call their columns `source` and `target`");
    }
    for table in [
        ",a,b,c\na,0,1,0\nb,1,0,0\nc,0,0,1",
        "x,a,b\nb,0,1",
        ",x,y\na,0,1",
        ",source,target\nsource,0,1",
    ] {
        assert_refused(read(table), 1, "a row and a column for each vertex");
    }
}

#[test]
fn a_vertex_named_as_a_title_does_not_make_a_table() {
    let told = GraphReader::new().header(true).text_names(true);
    for name in ["source", "target", "weight"] {
        let edges = read_with(told.clone(), format!("source,target,weight\n{name},1,0.25"));
        assert_eq!(edges.unwrap(), format!("{name}>1:0.25"));
    }
}

#[test]
fn the_first_row_cannot_hide_a_weight_or_change_its_role() {
    let files = ["km,source,target\n5,a,b", "source,target,2020\na,b,5"];
    assert_all_read_as("a>b:5", &files);
    assert_all_read_as("1>2:inf 2>3:5", &["source,target,km\n1,2,inf\n2,3,5"]);
    assert_refused(read("source,target,km\n1,2,\n2,3,5"), 2, "remove `km`");
    assert_refused(read("source,target,km\n1,2,NA\n2,3,5"), 2, "`NA` is not");
    assert_refused(read("ann,bob,NA\ncy,dee,2"), 1, "`NA` is not");
}

#[test]
fn no_value_is_in_the_way_where_weights_are_ignored() {
    let files = [
        "source,target,weight\n1,2,\n2,3,strong",
        "1,2,2020-01-01\n2,3,",
        "a,b,NA\nb,c,2",
        "a,b,\nb,c,2",
        "1,2,\n2,3,5",
    ];
    for content in files {
        let (edges, _) =
            with_file("a", content, |path| GraphReader::new().read_edges(path)).unwrap();
        assert_eq!(edges.entries, [(0, 1, true), (1, 2, true)], "{content}");
    }
}

#[test]
fn a_vertex_that_lost_digits_is_refused() {
    for row in ["1.23457E+18,2", "1.2E+25,ann", "2e1,3"] {
        assert_refused(read(format!("source,target\n{row}")), 2, "rounded");
    }
    assert_all_read_as("12>0:1", &["1.200e+01 0.000e+00"]);
    assert_all_read_as("3e8>ab:1", &["source,target\n3e8,ab"]);
    let as_text = read_with(GraphReader::new().text_names(true), "1E+5,2");
    assert_eq!(as_text.unwrap(), "1E+5>2:1");
}
