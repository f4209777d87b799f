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

fn read(content: impl AsRef<[u8]>) -> Result<String> {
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
fn a_faulty_row_is_refused_with_its_line_and_cause() {
    let cases = [
        ("1 2\n3", 2, "`3` lacks the columns of line 1"),
        ("1 2\n3 4 5", 2, "lacks the columns"),
        ("1 2 3\n3 4", 2, "lacks the columns"),
        ("1,2\n2,3\n3;4", 3, "lacks the columns"),
        ("1 2 3 4", 1, "--columns"),
        ("source,weight\n1,2", 1, "where the vertices are"),
        ("source,target\n1,2,3", 2, "lacks the columns"),
        ("source,target,weight\n1,2,", 2, "the weight is missing"),
        ("source\ttarget\tkind\n\t2\t3", 2, "the source is missing"),
        ("source;target;weight\n1;2;0,5,1", 2, "is not a number"),
        (
            "from,to,note\n1,2,\"a\nb\"\n3,,",
            4,
            "the target is missing",
        ),
        ("from,to,note\n1,2,\"a\n3,4,\"b\"", 2, "not closed"),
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
    assert_refused(read(b"from,to\nZo\xeb,b"), 2, "--encoding");
}

#[test]
fn an_ambiguous_file_is_refused_with_the_way_out() {
    let cases = [
        ("person,friend\nann,bob", 1, "header or an edge"),
        ("0,1\nann,bob", 1, "header or an edge"),
        ("from_city,to_city,2020\na,b,5", 1, "header or an edge"),
        ("ann,bob\nfrom,to\nbob,cy", 1, "title or an edge"),
        ("a,b\nc,d\nfrom,to\ne,f", 1, "--skip 2"),
        ("from,to\na,b\nfrom,to\nb,c", 1, "occurs again"),
        ("3 2\n1 2\n2 3", 1, "--skip 1"),
        ("# note\n3 2\n0 1\n1 2", 2, "--skip 2"),
        ("3 2\n10 20\n20 30", 1, "--skip 1"),
        ("4 4 2\n1 2 5\n2 3 5", 1, "--skip 1"),
        ("a|b,c\nd|e,f", 1, "--delimiter"),
        ("(1, 2)\n(2, 3)", 1, "brackets"),
        ("1 2;\n2 3;", 1, "stray marks"),
        ("0 1 0\n1 0 1\n0 1 0", 1, "table"),
        ("a b 1,5\nb c 2,5", 1, "--delimiter"),
        ("ann\tbob 5\nbob\tcy 7", 1, "--delimiter"),
        ("BRCA1,BRCA2\nTP53,MDM2\nMDM2,EGFR", 1, "header or an edge"),
        (
            "user,friend\n10,20,2020\n20,30,2021",
            2,
            "lacks the columns",
        ),
        ("user friend\n0 10 20\n1 20 30", 2, "lacks the columns"),
        ("user,friend,from,to\na,b,2001,2004", 1, "--columns"),
        ("from,to,trips_per_day\na,b,5", 1, "--columns 1,2,3"),
        ("a b {'length': 10}", 1, "--columns 1,2,KEY"),
        ("1,2,1289241911.728", 1, "may hold a time"),
        ("2 4 3\n1 2 3.5\n2 4 1.5\n1 3 2", 1, "--skip 1"),
        ("3 2\n1 2\n2 3\n0 0", 1, "--skip 1"),
        ("0,1,2\n0.0,1.0,0.5", 1, "--columns"),
        ("*Vertices 2\n*Edges\n1 2", 1, "Pajek"),
        (
            "from,to,amount\na,b,5\nTotal Oil,,3",
            3,
            "the target is missing",
        ),
        ("2024-01-05,1,2", 1, "may hold a time"),
        ("1 2 1700000000", 1, "may hold a time"),
        ("a b\n1 10 20\n2 20 30", 2, "lacks the columns"),
        ("user,movie,rating\n1,1,5", 1, "--bipartite"),
        ("from,to,time\na,b,5", 1, "--columns 1,2,3"),
        ("from,to,cost,km\na,b,5,6", 1, "--columns 1,2,3"),
        ("ann,bob,strong\ncy,dee,3", 1, "--columns"),
        ("from;to;cost\na;b;1.234", 2, "--decimal"),
        ("from\tto\tcost\na\tb\t1,234", 2, "--decimal"),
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
    ];
    for (content, line, cause) in cases {
        assert_refused(read(content), line, cause);
    }
}

#[test]
fn a_title_that_turns_out_to_be_a_vertex_is_in_doubt() {
    let rows = "cy,dee\n".repeat(200);
    assert_refused(read(format!("u,v\n{rows}cy,u")), 1, "header or an edge");
}

#[test]
fn options_settle_what_is_ambiguous() {
    let read = |reader, content| read_with(reader, content).unwrap();
    let new = GraphReader::new;
    assert_eq!(read(new().header(true), "x,y\na,b"), "a>b:1");
    assert_eq!(read(new().header(true), "0,1\n5,6"), "5>6:1");
    assert_eq!(read(new().header(false), "x,y\na,b"), "x>y:1 a>b:1");
    assert_eq!(read(new().text_names(true), "7,7.0\n1,x"), "7>7.0:1 1>x:1");
    assert_eq!(read(new().skip(2), "x\n3 2\n1 2\n2 3"), "1>2:1 2>3:1");
    assert_eq!(read(new().header(false), "3 1\n1 2"), "3>1:1 1>2:1");
    assert_eq!(read(new().delimiter('|'), "a|b,c"), "a>b,c:1");
    assert_eq!(read(new().delimiter(':'), "1:2:3"), "1>2:3");
    assert_eq!(read(new().decimal(','), "a;b;1.234"), "a>b:1234");
    assert_eq!(read(new().decimal('.'), "a;b;1.234"), "a>b:1.234");
    assert_eq!(read(new().columns([3, 1]), "a x b\nb y c"), "b>a:1 c>b:1");
    assert_eq!(
        read(new().columns(["Q", "p", "3"]), "Log\np,q,r\na,b,4"),
        "b>a:4"
    );
    assert_eq!(
        read(
            new().columns(["1", "2", "km"]),
            "a b {'km': 4, 'weight': 1}"
        ),
        "a>b:4"
    );
    assert_eq!(
        read(new().bipartite(true), "user,movie\n5,1\n1,1"),
        "5>1:1 1>1:1"
    );
    assert_eq!(
        read_with(new().encoding("latin1"), b"from,to\nZo\xeb,b").unwrap(),
        "Zoë>b:1"
    );
    assert_refused(
        read_with(new().columns([0, 1]), "0 1\n1 2"),
        1,
        "column `0`",
    );
    assert_refused(
        read_with(new().encoding("shift_jis"), b"from,to\n\x81,b"),
        2,
        "--encoding",
    );
    for nonsense in [
        new().columns([1]),
        new().columns([2, 2]),
        new().delimiter('é'),
        new().decimal(';'),
        new().encoding("morse"),
    ] {
        assert!(matches!(
            read_with(nonsense, "1 2"),
            Err(sparsecl::Error::InvalidArgument { .. })
        ));
    }
    assert_eq!(
        read(new().undirected(true), "1 2 5\n3 3 6"),
        "1>2:5 2>1:5 3>3:6"
    );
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
    assert_refused(
        read("source,target,km\n1,2,\n2,3,5"),
        2,
        "the weight is missing",
    );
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
    assert_all_read_as(
        "'=x>b:1",
        &["source,target\n'=x,b", "\"source\",target\n''=x,b"],
    );
    let (_, names) = with_file("a", "10 009\n9 +8", |path| {
        GraphReader::new().read_edges::<u8>(path)
    })
    .unwrap();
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
