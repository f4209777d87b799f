//! Edge lists that are faulty or in doubt, and the options that settle them.

use sparsecl::io::GraphReader;

use super::assert_refused;
use super::edge_list::{read, read_with};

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
        ("from,to,note\n1,2,\"a\nb\"\n3,,", 4, "the target is missing"),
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
        ("user,friend\n10,20,2020\n20,30,2021", 2, "lacks the columns"),
        ("user friend\n0 10 20\n1 20 30", 2, "lacks the columns"),
        ("user,friend,from,to\na,b,2001,2004", 1, "--columns"),
        ("from,to,trips_per_day\na,b,5", 1, "--columns 1,2,3"),
        ("a b {'length': 10}", 1, "--columns 1,2,KEY"),
        ("1,2,1289241911.728", 1, "may hold a time"),
        ("2 4 3\n1 2 3.5\n2 4 1.5\n1 3 2", 1, "--skip 1"),
        ("3 2\n1 2\n2 3\n0 0", 1, "--skip 1"),
        ("0,1,2\n0.0,1.0,0.5", 1, "--columns"),
        ("*Vertices 2\n*Edges\n1 2", 1, "Pajek"),
        ("from,to,amount\na,b,5\nTotal Oil,,3", 3, "the target is missing"),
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
        ("from,to\n#note\n#rust,ann\nann,bob", 3, "comment or an edge"),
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
    assert_eq!(read(new().columns(["Q", "p", "3"]), "Log\np,q,r\na,b,4"), "b>a:4");
    assert_eq!(read(new().columns(["1", "2", "km"]), "a b {'km': 4, 'weight': 1}"), "a>b:4");
    assert_eq!(read(new().bipartite(true), "user,movie\n5,1\n1,1"), "5>1:1 1>1:1");
    assert_eq!(read_with(new().encoding("latin1"), b"from,to\nZo\xeb,b").unwrap(), "Zoë>b:1");
    assert_refused(read_with(new().columns([0, 1]), "0 1\n1 2"), 1, "column `0`");
    assert_refused(read_with(new().encoding("shift_jis"), b"from,to\n\x81,b"), 2, "--encoding");
    for nonsense in [
        new().columns([1]),
        new().columns([2, 2]),
        new().delimiter('é'),
        new().decimal(';'),
        new().encoding("morse"),
    ] {
        assert!(matches!(read_with(nonsense, "1 2"), Err(sparsecl::Error::InvalidArgument { .. })));
    }
    assert_eq!(read(new().undirected(true), "1 2 5\n3 3 6"), "1>2:5 2>1:5 3>3:6");
}
