//! The recorded launches must reach all of `cl/`: each kernel on several work-groups of each
//! schedule that has it, each file, and each arm of each `#if`.
//!
//! Each file in a recorded program is replaced by its text with markers. Those that the C
//! preprocessor leaves tell which arms a program has, and which definition a kernel's name means.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Write;
use std::fs;
use std::process::Command;

use super::records::{self, Program};

/// What a kernel must have been launched on, on one schedule.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Groups {
    None,
    One,
    Several,
}

/// A file, its kernel, a schedule, and all that the schedule's plans ever launch it on.
type Exception = (&'static str, &'static str, &'static str, Groups);

/// Any other launch of these fails the check too, so the list cannot go stale.
const EXCEPTIONS: &[Exception] = &[
    // A CPU pushes into its accumulators.
    ("product/push_expand.cl", "mark_products", "cpu", Groups::None),
    // A CPU's driver fills its buffers.
    ("primitive/repeat.cl", "repeat_byte", "cpu", Groups::None),
    // It is for a matrix that is not worth sharing out.
    ("storage/cross.cpu.cl", "cross_alone", "cpu", Groups::One),
    // A CPU has few pieces.
    ("primitive/reduce_lines.cl", "join_pieces", "cpu", Groups::One),
    // It is for a matrix that is too small to share out.
    ("storage/retain.cl", "retain_alone", "cpu", Groups::One),
    ("storage/retain.cl", "retain_alone", "gpu", Groups::One),
    // It is for a push that is too small to share out.
    ("primitive/list_runs.cl", "list_runs", "cpu", Groups::One),
    ("primitive/list_runs.cl", "list_runs", "gpu", Groups::One),
    // These compute a single value.
    ("indexing/read_entry.cl", "read_entry", "cpu", Groups::One),
    ("indexing/read_entry.cl", "read_entry", "gpu", Groups::One),
    ("map/when_absent.cl", "when_absent", "cpu", Groups::One),
    ("map/when_absent.cl", "when_absent", "gpu", Groups::One),
    // Each batch begins where the one before it ends.
    ("spgemm/sizes.cl", "cut_batches", "cpu", Groups::One),
    ("spgemm/sizes.cl", "cut_batches", "gpu", Groups::One),
];

const SCHEDULES: [&str; 2] = ["cpu", "gpu"];

/// The text of each file in `cl/`, by its path from there.
fn files() -> BTreeMap<String, String> {
    let (mut files, mut folders) = (BTreeMap::new(), vec![String::new()]);
    while let Some(folder) = folders.pop() {
        let whole = format!("{}/cl/{folder}", env!("CARGO_MANIFEST_DIR"));
        for entry in fs::read_dir(whole).unwrap().map(Result::unwrap) {
            let name = format!("{folder}{}", entry.file_name().display());
            match entry.path().is_dir() {
                true => folders.push(name + "/"),
                false => _ = files.insert(name, fs::read_to_string(entry.path()).unwrap()),
            }
        }
    }
    files
}

/// A place that must be reached.
struct Site<'a> {
    file: &'a str,
    line: usize,
    kind: Kind<'a>,
}

enum Kind<'a> {
    Kernel(&'a str),
    Arm(String),
}

/// Adds a file's sites to `sites`, and returns its text with a line `@N` at site number N.
fn mark<'a>(file: &'a str, text: &'a str, sites: &mut Vec<Site<'a>>) -> String {
    let (line, kind) = (1, Kind::Arm("this file".into()));
    let (mut marked, mut open) = (format!("@{}\n", sites.len()), Vec::new());
    sites.push(Site { file, line, kind });
    for (line, code) in (1..).zip(text.lines().map(str::trim)) {
        let mut site = |kind| {
            sites.push(Site { file, line, kind });
            format!("\n@{}", sites.len() - 1)
        };
        // What asks about the compiler has only one answer under the simulator.
        let mut arm = |arm: String| match arm.contains("__") {
            true => String::new(),
            false => site(Kind::Arm(arm)),
        };
        let (mut before, mut after) = (String::new(), String::new());
        if code.starts_with("#include") {
            writeln!(marked).unwrap();
            continue;
        } else if code.starts_with("#if") || code.starts_with("#elif") {
            open.extend(code.starts_with("#if").then_some(Some(code)));
            after = arm(format!("`{code}`"));
        } else if code.starts_with("#else") {
            let condition = open.last_mut().and_then(Option::take).unwrap();
            after = arm(format!("the `#else` of `{condition}`"));
        } else if code.starts_with("#endif") {
            if let Some(condition) = open.pop().unwrap() {
                before = format!("#else{}\n", arm(format!("the opposite of `{condition}`")));
            }
        } else if let Some(rest) = code.strip_prefix("KERNEL ") {
            after = site(Kind::Kernel(rest.split_once('(').unwrap().0));
        } else {
            assert!(!code.starts_with("kernel "), "{file}:{line}: use KERNEL");
        }
        writeln!(marked, "{before}{code}{after}").unwrap();
    }
    marked
}

/// The numbers of the sites that a program has.
fn sites_in(source: &str, marked: &HashMap<&str, String>) -> Vec<usize> {
    let mut text = String::new();
    for section in source.split("#line 1 ") {
        let (name, code) = section.split_once('\n').unwrap_or_default();
        text += marked.get(name.trim_matches('"')).map_or(code, String::as_str);
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    let mut preprocess = Command::new("cc");
    preprocess.args(["-E", "-P", "-w", "-xc"]).arg(file.path());
    let output = preprocess.output().expect("`cc` runs");
    assert!(output.status.success(), "{output:?}");
    let text = String::from_utf8(output.stdout).unwrap();
    let markers = text.lines().filter_map(|line| line.trim().strip_prefix('@'));
    markers.map(|number| number.parse().unwrap()).collect()
}

/// A sentence for each way in which the launches fall short.
fn gaps(
    files: &BTreeMap<String, String>,
    programs: &[Program],
    exceptions: &[Exception],
) -> BTreeSet<String> {
    let (mut sites, mut gaps) = (Vec::new(), BTreeSet::new());
    let marked: HashMap<_, _> =
        (files.iter()).map(|(file, text)| (file.as_str(), mark(file, text, &mut sites))).collect();

    let (mut built, mut launched) = (BTreeSet::new(), BTreeSet::new());
    for program in programs {
        let own = sites_in(&program.source, &marked);
        for (kernel, on_several) in &program.launches {
            let is_it = |&&at: &&usize| matches!(sites[at].kind, Kind::Kernel(it) if it == kernel);
            match own.iter().find(is_it) {
                Some(&at) => launched.insert((at, program.schedule.as_str(), *on_several)),
                None => gaps.insert(format!("{kernel} was launched, but no file has it")),
            };
        }
        built.extend(own);
    }

    let mut unused: Vec<_> = exceptions.iter().collect();
    for (at, Site { file, line, kind }) in sites.iter().enumerate() {
        let kernel = match kind {
            Kind::Kernel(kernel) => kernel,
            Kind::Arm(arm) => {
                let gap = || format!("cl/{file}:{line}: no program that ran has {arm}");
                gaps.extend((!built.contains(&at)).then(gap));
                continue;
            }
        };
        for schedule in SCHEDULES {
            let applies = |it: &&Exception| (it.0, it.1, it.2) == (*file, *kernel, schedule);
            unused.retain(|exception| !applies(exception));
            let expected = match (exceptions.iter().find(applies), file.split('.').nth(1)) {
                (Some(exception), _) => exception.3,
                (_, Some(own)) if own != "cl" && own != schedule => Groups::None,
                _ => Groups::Several,
            };
            let found = match [true, false].map(|it| launched.contains(&(at, schedule, it))) {
                [true, _] => Groups::Several,
                [_, true] => Groups::One,
                _ => Groups::None,
            };
            let flaw = match found {
                _ if found == expected => continue,
                _ if found > expected => "was launched beyond what is expected",
                Groups::None => "was never launched",
                _ => "never had several work-groups",
            };
            gaps.insert(format!("cl/{file}:{line}: {kernel} {flaw} on {schedule}"));
        }
    }
    let stale = |it: &&Exception| format!("cl/{} has no {}, but an exception", it.0, it.1);
    gaps.extend(unused.iter().map(stale));
    gaps
}

fn recorded() -> Vec<Program> {
    records::read(&records::folder().expect("run this through `make oclgrind`"))
}

#[test]
#[ignore = "for the simulator"]
fn nothing_is_left_out() {
    let mut files = files();
    let only_for_pocl = files.remove("prelude/pocl_builtins.cl").unwrap();
    assert!(!only_for_pocl.contains("KERNEL "));
    let gaps = Vec::from_iter(gaps(&files, &recorded(), EXCEPTIONS));
    assert!(gaps.is_empty(), "{}", gaps.join("\n"));
}

/// Takes the programs that have `gather.cl`, and spoils what is known of them in every way.
#[test]
#[ignore = "for the simulator"]
fn planted_gaps_are_named() {
    let (text, mut programs) = (files().remove("primitive/gather.cl").unwrap(), recorded());
    programs.retain(|program| program.source.contains("primitive/gather.cl"));
    let mut files = BTreeMap::from([("primitive/gather.cl".into(), text)]);
    let named = |files: &_, programs: &[_], exceptions: &[_]| {
        let without_line = |gap: String| gap.replace(|c: char| c.is_ascii_digit(), "");
        Vec::from_iter(gaps(files, programs, exceptions).into_iter().map(without_line))
    };
    assert_eq!(named(&files, &programs, &[]), [""; 0]);

    let exceptions = [
        ("primitive/gather.cl", "gather", "cpu", Groups::None),
        ("primitive/gather.cl", "gone", "cpu", Groups::None),
    ];
    let expected = [
        "cl/primitive/gather.cl has no gone, but an exception",
        "cl/primitive/gather.cl:: gather was launched beyond what is expected on cpu",
    ];
    assert_eq!(named(&files, &programs, &exceptions), expected);

    // A kernel of the same name in another file stands for nothing.
    let twin = "#if UNSET\nKERNEL gather(uint unused) {}\n#endif";
    files.insert("primitive/twin.gpu.cl".into(), twin.into());
    for program in &mut programs {
        match program.schedule.as_str() {
            "cpu" => program.launches.retain(|launch| launch.0 != "gather"),
            _ => (program.launches.iter_mut()).for_each(|launch| launch.1 &= launch.0 != "gather"),
        }
    }
    let expected = [
        "cl/primitive/gather.cl:: gather never had several work-groups on gpu",
        "cl/primitive/gather.cl:: gather was never launched on cpu",
        "cl/primitive/twin.gpu.cl:: no program that ran has `#if UNSET`",
        "cl/primitive/twin.gpu.cl:: no program that ran has this file",
        "cl/primitive/twin.gpu.cl:: gather was never launched on gpu",
        "cl/primitive/twin.gpu.cl:: no program that ran has the opposite of `#if UNSET`",
    ];
    assert_eq!(named(&files, &programs, &[]), expected);
}
