//! `convert`, `info`, standard input and help, run as a user would run them.

use std::fs::{self, File};
use std::io::{Cursor, Seek, Write};
use std::process::Command;

use crate::cli::{assert_fails, sparsecl, stdout};
use crate::io::text::gzip;
use crate::io::with_file;

/// The command, with `input` as its standard input.
fn fed(arguments: &str, input: impl AsRef<[u8]>) -> Command {
    let mut command = sparsecl(&arguments.split(' ').collect::<Vec<_>>());
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_ref()).unwrap();
    file.rewind().unwrap();
    command.stdin(file);
    command
}

/// Standard output and standard error.
fn convert(options: &str, input: &str) -> (String, String) {
    let output = fed(&format!("convert - {options}"), input).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap()).into()
}

fn matrix_market(kind: &str, body: &str) -> String {
    format!("%%MatrixMarket matrix coordinate {kind}\n{body}\n")
}

#[test]
fn every_subcommand_has_help_with_an_example() {
    let help = stdout(&mut sparsecl(&["--help"]));
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.take_while(|line| !line.is_empty());
    let names = names.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names: Vec<_> = names.filter(|name| !["", "help"].contains(name)).collect();
    assert!(names.contains(&"convert"), "{names:?}");
    for name in names {
        let help = stdout(&mut sparsecl(&[name, "--help"]));
        let examples = help.split_once("Examples:").map_or("", |parts| parts.1);
        assert!(examples.contains(&format!("sparsecl {name}")), "{help}");
    }
}

#[test]
fn a_dash_is_standard_input_zipped_or_not() {
    for input in [b"1 2\n2 3\n".to_vec(), gzip("1 2\n2 3\n")] {
        let output = fed("bfs - --source 2", input).output().unwrap();
        assert_eq!((&*output.stdout, &*output.stderr), (&b"2\t0\n3\t1\n"[..], &[][..]));
    }
    assert_fails(&mut fed("info -", "1 2\n3"), 1, "standard input, line 2");
    assert_fails(&mut fed("info -", ""), 1, "empty");
    assert_fails(&mut fed("kronecker - -", "1 2"), 1, "only one file can be `-`");
}

#[test]
fn convert_keeps_every_field_and_digit() {
    let files = [
        ("pattern", "% kept\n2 4000000000 1\n2 4000000000"),
        ("integer", "1 2 2\n1 1 -9223372036854775808\n1 2 9007199254740993"),
        ("unsigned-integer", "1 1 1\n1 1 18446744073709551615"),
        ("real", "2 2 4\n1 1 -0\n1 2 5e-324\n2 1 nan\n2 2 0.30000000000000004"),
        ("complex", "1 1 1\n1 1 0.1 -2"),
        ("real", "0 4 0"),
    ];
    for (field, body) in files {
        let file = matrix_market(&format!("{field} general"), body);
        assert_eq!(convert("-o -", &file), (file, String::new()));
    }
}

#[test]
fn edge_lists_come_back_from_every_format() {
    let lists = [
        "source,target\n-5,7\n7,18446744073709551615\n",
        "source,target,weight\n1,2,9007199254740993\n",
        "source,target,weight\n1,2,3.0\n2,1,1e-7\n",
        "source,target\n\"#tag\",\"a, \"\"b\"\"\"\n\"%x\",\"p;q\"\nNew York,Zoë\n",
        "source,target\nfrom,to\n",
        "source,target\n",
    ];
    for list in lists {
        for format in ["csv", "tsv", "txt"] {
            let (there, notes) = convert(&format!("--to {format}"), list);
            assert_eq!((&*convert("--to csv", &there).0, &*notes), (list, ""), "{there}");
        }
    }
}

#[test]
fn convert_tells_what_the_new_file_lacks() {
    let (file, notes) = convert("-o -", "from,to,kind\nbob,ann,x\nbob,ann,y\n");
    let body = "% vertex 1 ann\n% vertex 2 bob\n2 2 1\n2 1";
    assert_eq!(file, matrix_market("pattern general", body));
    for note in ["repeats merged: 1", "columns left out: [\"kind\"]", "vertices are now 1 to 2"] {
        assert!(notes.contains(note), "{notes}");
    }

    let complex = matrix_market("complex hermitian", "% note\n3 3 1\n2 1 5 6");
    assert_fails(&mut fed("convert - --to csv", &complex), 1, "--pattern");
    let (list, notes) = convert("--to csv --pattern", &complex);
    assert_eq!(list, "source,target\n1,2\n2,1\n");
    assert!(notes.contains("shape 3×3 is lost") && notes.contains("comments"), "{notes}");
}

#[test]
fn the_ending_chooses_the_format_and_a_failure_keeps_the_old_file() {
    with_file("grid.MTX.gz", "old", |path| {
        assert_fails(fed("convert - -o", "1 2\n3").arg(path), 1, "line 2");
        assert_eq!(fs::read(path).unwrap(), b"old");
        stdout(fed("generate grid --rows=1 --columns=2 -o", "").arg(path));
        let text = std::io::read_to_string(flate2::read::GzDecoder::new(File::open(path).unwrap()));
        let body = "% Nodes: 2 Edges: 2\n2 2 2\n1 2\n2 1";
        assert_eq!(text.unwrap(), matrix_market("pattern general", body));
        for (name, cause) in [("a.out", "--to"), ("a.npy", "binary format")] {
            assert_fails(fed("convert - -o", "1 2").arg(path.with_file_name(name)), 1, cause);
        }
    });
}

#[test]
fn info_describes_a_vast_matrix() {
    let body =
        "4000000000 4000000000 6\n1 1 0\n1 2 -2.5\n2 1 7\n1 4000000000 3\n1 4000000000 1\n2 2 nan";
    let expected = "\
format            Matrix Market
shape             4000000000 x 4000000000
entries           5
density           3.13e-19
on the diagonal   2
stored zeros      1
repeats merged    1
values            real, from -2.5 to 7.0, 1 NaN
pattern symmetry  none; 2 of 3 entries off the diagonal have a mirror
value symmetry    none; 0 of 3 entries off the diagonal have an equal mirror
row degrees       min 0, median 0, mean 1.25e-9, max 3
column degrees    min 0, median 0, mean 1.25e-9, max 2

degree                 rows                         columns
0                3999999998 #################### 3999999997 ####################
1                         0                               1 #
2-3                       2 #                             2 #
";
    assert_eq!(stdout(&mut fed("info -", matrix_market("real general", body))), expected);
}

#[test]
fn info_names_the_symmetry_of_the_values() {
    let cases = [
        ("real symmetric", "2 2 1\n2 1 nan", "symmetric"),
        ("integer skew-symmetric", "2 2 1\n2 1 4", "skew-symmetric"),
        ("complex hermitian", "2 2 1\n2 1 4 1", "Hermitian"),
        ("integer general", "2 2 3\n2 1 4\n1 2 -4\n1 1 1", "none;"),
        ("integer general", "2 2 2\n2 1 9007199254740993\n1 2 9007199254740992", "none;"),
        ("real general", "0 4 0", "not square"),
    ];
    for (kind, body, verdict) in cases {
        let text = stdout(&mut fed("info -", matrix_market(kind, body)));
        assert!(text.contains(&format!("value symmetry    {verdict}")), "{text}");
    }
}

#[test]
fn the_picture_shows_an_entry_where_it_is_in_any_shape() {
    let shapes = [(3, 3), (5, 1_000_000), (4_000_000_000_u64, 4_000_000_000_u64), (3000, 2)];
    for (rows, columns) in shapes {
        for entries in ["0".into(), format!("1\n{rows} 1")] {
            let file = matrix_market("pattern general", &format!("{rows} {columns} {entries}"));
            let picture = fed("info - --spy -", file).output().unwrap().stdout;
            let mut reader = png::Decoder::new(Cursor::new(picture)).read_info().unwrap();
            let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
            let frame = reader.next_frame(&mut pixels).unwrap();
            let (width, height) = (frame.width as usize, frame.height as usize);
            assert!(width.min(height) >= 64 && width.max(height) <= 1100);
            let blue = pixels.chunks(3).enumerate().filter(|(_, rgb)| rgb[2] > rgb[0]);
            let blue: Vec<_> = blue.map(|(at, _)| (at / width, at % width)).collect();
            assert_eq!(blue.len() >= 16, entries != "0", "{rows}×{columns}");
            assert!(blue.iter().all(|&(y, x)| y > height / 2 && x < width / 2));
        }
    }
}

#[test]
fn unread_columns_get_a_note_where_weights_matter() {
    for command in ["info -", "sssp - --source 1", "aggregate - --op max"] {
        let output = fed(command, "from,to,via\n1,2,far").output().unwrap();
        let notes = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && notes.contains("not read: [\"via\"]"), "{notes}");
    }
}

#[test]
fn no_input_is_lost_to_a_picture_or_a_lossy_conversion() {
    let cases = [
        ("from,to,kind\n1,2,x\n", "--to=csv"),
        ("1,2,3\n1,2,4\n", "--merge=min"),
        ("1,2\n1,3\n", "--skip=1"),
        ("1,2,3\n", "--columns=1,2"),
        ("1,2,3\n", "--pattern"),
    ];
    for (text, option) in cases {
        with_file("self.csv", text, |path| {
            let alias = path.parent().unwrap().join("./self.csv");
            let mut convert = sparsecl(&["convert", option, "-o"]);
            assert_fails(convert.arg(alias).arg(path), 1, "write another file");
            assert_fails(fed("info - --spy", "1 2").arg(path), 1, ".png");
            assert_eq!(fs::read_to_string(path).unwrap(), text);
        });
    }
    with_file("self.csv", "1,2\n", |path| {
        stdout(sparsecl(&["convert", "-o"]).arg(path).arg(path));
        assert_eq!(fs::read_to_string(path).unwrap(), "source,target\n1,2\n");
    });
}

#[test]
#[cfg(target_os = "linux")]
fn a_redirected_stream_is_written_where_it_stands() {
    with_file("log.txt", "", |path| {
        let mut log = File::create(path).unwrap();
        log.write_all(b"before\n").unwrap();
        let mut command = fed("convert - --to csv -o /dev/stdout", "1 2");
        stdout(command.stdout(log.try_clone().unwrap()));
        log.write_all(b"after\n").unwrap();
        assert_eq!(fs::read_to_string(path).unwrap(), "before\nsource,target\n1,2\nafter\n");
    });
}

#[test]
fn a_copied_comment_does_not_change_the_type() {
    for mark in ["# ", "%%", "# %%"] {
        let list = format!("{mark}GraphBLAS type double\n1 2 9007199254740993");
        let (file, _) = convert("-o -", &list);
        assert_eq!(convert("--to csv", &file).0, "source,target,weight\n1,2,9007199254740993\n");
    }
}

#[test]
fn an_archive_is_to_be_unpacked_first() {
    let tar = "\0".repeat(257) + "ustar  \0";
    let archives = [
        (".bz2", b"BZh91AY&SY".to_vec()),
        (".xz", b"\xfd7zXZ\0".to_vec()),
        (".zip", b"PK\x03\x04".to_vec()),
        (".tar", gzip(&tar)),
    ];
    for (kind, bytes) in archives {
        assert_fails(&mut fed("info -", bytes), 1, &format!("{kind} file; unpack it first"));
    }
}
