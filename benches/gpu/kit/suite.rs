//! The test suite, in batches, of which a crash or a hang costs one test.

use std::collections::BTreeMap;
use std::process::Command;
use std::sync::Mutex;
use std::sync::mpsc::RecvTimeoutError::Timeout;
use std::time::Instant;
use std::{env, io, thread};

use super::Kit;
use super::process::Running;
use super::report::{Report, quoted};
use crate::Result;

/// Tests in one process share their compiled programs.
const BATCH: usize = 8;

/// For each test that reached its end: why it failed, if it did.
type Outcomes<'a> = BTreeMap<&'a str, Option<String>>;

pub fn run(kit: &Kit, report: &mut Report, processes: usize, end: Instant) -> Result {
    let (start, chosen) = (Instant::now(), env::var("SPARSECL_KIT_TESTS").unwrap_or_default());
    let (ignored, mut tests) = (list(kit, "--ignored")?, list(kit, &chosen)?);
    tests.retain(|test| !ignored.contains(test));
    let batches = Mutex::new(tests.chunks(BATCH));
    let work = || {
        let mut outcomes = Outcomes::new();
        let batches = std::iter::from_fn(|| batches.lock().expect("no thread panics").next());
        for mut batch in batches {
            while !batch.is_empty() && Instant::now() < end {
                batch = &batch[run_until_a_failure(kit, batch, end, &mut outcomes)?..];
            }
        }
        io::Result::Ok(outcomes)
    };
    let parts: io::Result<Vec<_>> = thread::scope(|scope| {
        let threads = Vec::from_iter((0..processes).map(|_| scope.spawn(work)));
        threads.into_iter().map(|thread| thread.join().expect("it ends")).collect()
    });
    let outcomes: Outcomes = parts?.into_iter().flatten().collect();

    let failures = Vec::from_iter(outcomes.values().flatten().map(String::as_str));
    let left = tests.iter().map(String::as_str).filter(|test| !outcomes.contains_key(test));
    let (left, passed) = (Vec::from_iter(left), outcomes.len() - failures.len());
    let counts = format!("{passed} passed, {} failed, {} not run", failures.len(), left.len());
    let mut text = format!(
        "{counts}, in {processes} processes at a time. Left out: {} that `make test` skips too \
         (slow, or needing cargo, real graphs or the simulator).\n{}",
        ignored.len(),
        failures.concat(),
    );
    if !left.is_empty() {
        text += &format!(
            "\n### Not run to their end in time\n{}",
            quoted(&left.join("\n"), left.len())
        );
    }
    let name =
        if chosen.is_empty() { "tests".into() } else { format!("only the tests with: {chosen}") };
    let has_passed = passed > 0 && passed == tests.len();
    let outcome =
        if has_passed { format!("passed: all {passed}") } else { format!("FAILED: {counts}") };
    report.section("Tests", text);
    report.stage(&name, &outcome, start.elapsed());
    Ok(())
}

/// In the order in which the suite runs them.
fn list(kit: &Kit, words: &str) -> Result<Vec<String>> {
    let mut command = kit.command("suite");
    let listing =
        command.args(["--list", "--format=terse"]).args(words.split_whitespace()).output()?;
    let listing = String::from_utf8(listing.stdout)?;
    let names = listing.lines().filter_map(|line| line.strip_suffix(": test"));
    let mut names = Vec::from_iter(names.map(String::from));
    names.sort();
    Ok(names)
}

fn command(kit: &Kit, tests: &[String]) -> io::Result<Command> {
    let mut command = kit.command("suite");
    (command.args(["--test-threads=1", "--nocapture", "--color=never", "--exact"]).args(tests))
        .envs([("SPARSECL_TEST_WORK_ITEMS", "256"), ("SPARSECL_TEST_LOCAL_BYTES", "32768")])
        .envs([("INSTA_UPDATE", "no"), ("RUST_BACKTRACE", "0")])
        .env("SPARSECL_TEST_COMMAND", kit.work.join("sparsecl"))
        .env("SPARSECL_TEST_TMPDIR", &kit.work)
        .env("INSTA_WORKSPACE_ROOT", env::current_dir()?)
        .env_remove("SPARSECL_SCHEDULE");
    Ok(command)
}

/// Runs tests in one process, and gives how many it is done with. It stops at a failure, since a
/// fault can spoil the device for the rest.
fn run_until_a_failure<'a>(
    kit: &Kit,
    tests: &'a [String],
    end: Instant,
    outcomes: &mut Outcomes<'a>,
) -> io::Result<usize> {
    let (suite, patience, mut begun) =
        (Running::start(&mut command(kit, tests)?)?, kit.allowed / 6, 0);
    // A test's line comes when it has ended, or printed something.
    let (mut passed, mut cause) = (0, None);
    while cause.is_none() {
        match suite.next_line(end.min(Instant::now() + patience)) {
            Ok(line) => {
                let begins = |test: &String| line.starts_with(&format!("test {test} "));
                begun += usize::from(tests.get(begun).is_some_and(begins));
                match line.rsplit(' ').next() {
                    Some("ok") => passed = begun,
                    Some("FAILED") => cause = Some("failed".into()),
                    _ => {}
                }
            }
            Err(Timeout) => cause = Some(format!("gave no answer in {} s", patience.as_secs())),
            Err(_) => break,
        }
    }
    let is_late = Instant::now() >= end;
    let ended = suite.finish(if cause.is_some() { Instant::now() } else { end });
    let is_clean = cause.is_none() && ended.has_passed() && passed == tests.len();
    // A process that fails after its last test has that test to blame.
    let passed = if is_clean { passed } else { passed.min(tests.len() - 1) };
    outcomes.extend(tests[..passed].iter().map(|test| (test.as_str(), None)));
    if !is_clean && !is_late {
        let cause = cause.unwrap_or_else(|| format!("ended its process: {}", ended.outcome()));
        let (test, log) = (&tests[passed], quoted(&ended.errors, 25));
        outcomes.insert(test, Some(format!("\n### `{test}` {cause}\n{log}")));
    }
    Ok(tests.len().min(passed + 1))
}
