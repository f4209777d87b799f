use sparsecl::Result;
use sparsecl::io::GraphReader;

use super::{assert_refused, with_file};

/// The edges as `source>target:weight`, in the file's order.
pub fn read_with(reader: GraphReader, content: impl AsRef<[u8]>) -> Result<String> {
    let (edges, vertices) = with_file("edges.txt", content, |path| reader.read_edges::<f64>(path))?;
    let show = |&(from, to, weight): &_| {
        let (from, to) = (vertices.name(from), vertices.columns().name(to));
        format!("{}>{}:{weight}", from.unwrap(), to.unwrap())
    };
    Ok(edges.entries.iter().map(show).collect::<Vec<_>>().join(" "))
}

pub fn read(content: impl AsRef<[u8]>) -> Result<String> {
    read_with(GraphReader::new(), content)
}

#[track_caller]
pub fn assert_all_read_as(expected: &str, contents: &[&str]) {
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
            "1.0,2.0e+01,0.5\n20,3.000,2",
            "\u{feff}source,target,weight\n1,20,0.5\n,,\n20,3,2\n,,\n",
            ",,\nSource ; Target ; Weight ;\n1 ; 20 ; 0.5 ;\n20 ; 3 ; 2 ;",
            "\"a\", \"b\", \"cost\"\n\"1\", \"20\", \"0.5\"\n\"20\", \"3\", \"2\"",
            "weight,ToNodeId,FromNodeId\n0.5,20,1\n2,3,20",
            "weight,id_2,id_1\n0.5,20,1\n2,3,20",
            "id,src,dst,kind,miles\n7,1,20,\"road, paved\",0.5\n8,20,3,,2",
            "target,source,weight\n20\u{a0},1,0.5\n3,20,2",
            "sep=;\r\nhere, then;there;weight\n1;20;0.5\n20;3;2",
            "source,,target,,weight\n1,,20,,0.5\n20,,3,,2",
            ",1,,20,0.5\n,20,,3,2",
            ",a,b,weight\n0,1,20,0.5\n1,20,3,2",
            "note\tfrom\tto\tcost\tmore\n\t1\t20\t0.5\nsome text\t20\t3\t2\tx",
            "from,to,cost,note\n1,20,0.5,\"two\n# lines, \"\"quoted\"\"\"\n20,3,2,5\" pipe",
            "Trips from Oslo to Rome\n\nfrom to km\n1 20 0.5\n20 3 2",
            "Trips, by rail\nExported:,2025-01-31\n,,\nFrom,To,Distance (km)\n1,20,0.5\n20,3,2",
            "The railway in 2025\n1 20 0.5\n20 3 2",
            "Trips,,\nhere,there,km\n,,km\n1,20,0.5\n20,3,2\nGrand Total,,2.5",
            "```csv\n1,20,0.5\n20,3,2\n```",
            "# to from weight\n20 1 0.5\n3 20 2",
            "1|20|0.5\n20|3|2",
            "1;20;0,5\n20;3;2",
            "1 20 0,5\n20 3 ２",
            "from,to,cost per day\n1,20,$0.50\n20,3,2\n,Total,2.5",
            "from to weight\n1 1 20 0.5\n2 20 3 2",
            "\"from\" \"to\" \"km\"\n\"3\" 1 20 0.5\n\"7\" 20 3 2",
            " src | dst | w\n-----+-----+---\n 1 | 20 | 0.5\n 20 | 3 | 2\n(2 rows)",
            "| from | to | km |\n|---|---|--:|\n| 1 | 20 | 0.5 |\n| 20 | 3 | 2 |",
            "# weight u v\n# ---\n0.5 1 20\n2 20 3",
            "1,20,\"0,5\"\n20,3,2",
            ",0,1,2\n0,1,20,0.5\n1,20,3,2",
            "Unnamed: 0,here,there,amount\n0,1,20,0.5\n1,20,3,2",
            "\"\",\"V1\",\"V2\",\"value\"\n\"1\",1,20,0.5\n\"2\",20,3,2",
            "\"here\" \"there\" \"cost\"\n\"1\" 1 20 0.5\n\"2\" 20 3 2",
            "1 20 {'weight': np.float64(0.5), 'via': 'a, b'}\n20 3 {'k': 1, 'weight': 2}",
            "1,20,{\"weight\": 0.5}\n20,3,{\"weight\": 2}",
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
        "year,from_city,to_city\n2020,5,6",
        "# src dst timestamp\n5 6 7",
        "5 6 {}",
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
    let names = ["-9223372036854775808", "-1", "9", "10", "18446744073709551615"];
    for (index, name) in names.into_iter().enumerate() {
        assert_eq!(vertices.name(index).unwrap().to_string(), name);
        assert_eq!(vertices.index_of(name), Some(index));
    }
    assert!(vertices.name(5).is_none());
    assert_eq!(vertices.index_of("9.0"), Some(2));
    assert_eq!(vertices.index_of("009"), None);
    assert_eq!(vertices.index_of("8"), None);
}

#[test]
fn a_file_without_edges_is_an_empty_graph_unless_it_is_empty() {
    assert_all_read_as("", &["source,target\n", "# nothing\n"]);
    assert_refused(read(""), 1, "empty");
}

#[test]
fn titles_are_matched_by_their_words_and_in_pairs() {
    let files = [
        "kind,from_city,to_city\nx,5,6",
        "source,from,to\nweb,5,6",
        "target_user,source_user\n6,5",
        "source_name,source_id,target_id\nx,5,6",
        "source,target,start,end\n5,6,may,june",
        "user,friend,start_date,end_date\n5,6,7,8",
        "kind,user1,user2\nx,5,6",
        "tonodeid,fromnodeid\n6,5",
        "id,source,target\n9,5,6",
    ];
    assert_all_read_as("5>6:1", &files);
    let unclear = [
        "source_name,source_id,target_id,target_name\na,1,2,b",
        "source,target,from,to\n1,2,3,4",
        "user,friend,start_time,end_time\n1,2,3,4",
        "TargetGene,regulator\n6,5",
        "when,who,whom\n1,2,3",
        ",a,b,c\na,0,1,0\nb,1,0,0\nc,0,0,1",
        "x,a,b\nb,0,1",
        ",x,y\na,0,1",
        ",0,1,2\n0,0,1,0\n1,1,0,0\n2,0,0,1",
    ];
    for content in unclear {
        assert_refused(read(content), 1, "--columns");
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
    let files = ["km,source,target\n5,a,b", "source,target,2020,km\na,b,7,5"];
    assert_all_read_as("a>b:5", &files);
    assert_all_read_as("1>2:inf 2>3:5", &["source,target,km\n1,2,inf\n2,3,5"]);
    assert_refused(read("source,target,km\n1,2,\n2,3,5"), 2, "the weight is missing");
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
    for row in ["1.23457E+18,2", "1.2E+25,ann", "1.23457e+06,3"] {
        assert_refused(read(format!("source,target\n{row}")), 2, "rounded");
    }
    assert_all_read_as("12>0:1", &["1.200e+01 0.000e+00"]);
    assert_all_read_as("3e8>ab:1", &["source,target\n3e8,ab"]);
    let as_text = read_with(GraphReader::new().text_names(true), "1E+5,2");
    assert_eq!(as_text.unwrap(), "1E+5>2:1");
}

#[test]
fn a_name_is_kept_as_it_was_written() {
    assert_all_read_as("007>7:1 +7>-0:1", &["from,to\n007,7\n+7,-0"]);
    assert_all_read_as("1e5>1.10:1 1.1>1.0:1", &["from,to\n1e5,1.10\n1.1,1.0"]);
    assert_all_read_as("7>100000:1 100000>7:1", &["7.0 1e+05\n100000 7"]);
    assert_all_read_as("'=x>b:1", &["source,target\n'=x,b", "\"source\",target\n''=x,b"]);
    let (_, names) =
        with_file("a", "10 009\n9 +8", |path| GraphReader::new().read_edges::<u8>(path)).unwrap();
    let order = ["+8", "9", "009", "10"].map(|name| names.index_of(name).unwrap());
    assert_eq!(order, [0, 1, 2, 3]);
}

#[test]
fn a_first_row_that_is_plainly_an_edge_is_not_in_doubt() {
    assert_all_read_as("0>1:1 1>2:1", &["0 1\n1 2"]);
    assert_all_read_as("10>2:1 10>30:1 30>40:1", &["10 2\n10 30\n30 40"]);
    assert_all_read_as("start>end:1 end>bob:1", &["start,end\nend,bob"]);
    assert_all_read_as("source>sink:1 source>a:1", &["source sink\nsource a"]);
    assert_all_read_as("1>2:2000000000", &["1 2 2000000000"]);
    assert_all_read_as("555 1234>911:1", &["555 1234,911"]);
    assert_all_read_as("a>b:1 b>c:2", &["a\t\tb\t1\nb\tc\t2", "a b 1\nb c\t2"]);
    assert_all_read_as("a>1:1 a>2:1 b>3:1", &["pupil,course\na,1\na,2\nb,3"]);
    assert_all_read_as("c>d:1 p>c:1", &["c d\np c"]);
}

#[test]
fn weights_show_their_decimal_mark() {
    let files = [
        "a;b;1,5\nb;c;1.200",
        "a;b;1.5\nb;c;1,200",
        "a;b;1,500\nb;c;1 200",
        "a,b,1.5\nb,c,\"1,200.0\"",
    ];
    assert_all_read_as("a>b:1.5 b>c:1200", &files);
}

#[test]
fn a_quoted_field_may_straddle_two_blocks() {
    let note = format!("\"{}\"", "a line, with a comma\n".repeat(50));
    let rows: String = (0..1000).map(|k| format!("{k},{k},{note}\n")).collect();
    let edges: Vec<_> = (0..1000).map(|k| format!("{k}>{k}:1")).collect();
    assert!(read(format!("from,to,note\n{rows}")).unwrap() == edges.join(" "));
    assert_refused(read(format!("from,to,note\n{rows}1,,")), 51_002, "missing");
}

/// Version 1 of the written edge lists, in the forms that come nearest to a doubt.
#[test]
fn written_edge_lists_open_whole() {
    assert_all_read_as("3>2:1 3>3:1 4>2:1", &["# Nodes: 3\n3\t2\n3\t3\n4\t2\n"]);
    assert_all_read_as("1>2:1700000000", &["1\t2\t1700000000\n"]);
    assert_all_read_as("1700000000>2:1.234", &["1700000000\t2\t1.234\n"]);
    assert_all_read_as(
        "--->---:1 (2 rows)>(2 rows):1",
        &["source,target\n---,---\n(2 rows),(2 rows)\n"],
    );
    assert_all_read_as("1>2:2001", &["# to from year\n1\t2\t2001\n"]);
    assert_all_read_as("1>2:1", &["# sym unweighted\n1\t2\n"]);
    assert_all_read_as("1>2:-1", &["# FromNodeId\tToNodeId\tSign\n1\t2\t-1\n"]);
    assert_all_read_as(
        "'=a,b>(x:1 2024-01-05>a|b:1",
        &["source,target\n\"'=a,b\",(x\n2024-01-05,a|b\n"],
    );
    assert_all_read_as(
        "from>to:2 total>source:3",
        &["source\ttarget\tweight\nfrom\tto\t2\ntotal\tsource\t3\n"],
    );
}
