//! One visit to a machine: finds its driver, runs the tests and each part of the benchmark within a
//! time, and writes a report. The script `run` unpacks the programs, and starts this in the kit.

mod driver;
mod process;
mod report;
mod suite;

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use process::Running;
use report::{Report, quoted};

use crate::Result;

/// The benchmark's parts, each with its share of the time.
const PARTS: [(&str, u32); 8] = [
    ("sparse rmat", 2),
    ("sparse grid", 2),
    ("sparse uniform", 2),
    ("spgemm grid", 1),
    ("spgemm uniform", 1),
    ("spgemm rmat", 1),
    ("dense", 1),
    ("tuning", 5),
];

struct Kit {
    /// A temporary folder, which has the programs.
    work: PathBuf,
    /// What every program gets.
    variables: Vec<(&'static str, OsString)>,
    start: Instant,
    allowed: Duration,
}

impl Kit {
    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.work.join(program));
        command.envs(self.variables.iter().cloned());
        command
    }

    /// When this share of the whole time has passed. What a stage leaves goes to the later ones.
    fn after(&self, share: f64) -> Instant {
        self.start + self.allowed.mul_f64(share)
    }
}

pub fn visit(report: &str) -> ExitCode {
    let (start, mut report) = (Instant::now(), Report::new(report));
    let (verdict, status) = match run(start, &mut report) {
        Ok(()) if report.has_failed => ("FAILED", 1),
        Ok(()) => ("PASSED", 0),
        Err(error) => {
            report.fact(format!("**{error}**"));
            ("COULD NOT START", 2)
        }
    };
    report.fact(format!("The run took {} s.", start.elapsed().as_secs()));
    report.finish(verdict);
    ExitCode::from(status)
}

fn setting(name: &str, default: u64, range: RangeInclusive<u64>) -> Result<u64> {
    let value = env::var(name).map_or(Some(default), |text| text.parse().ok());
    let complaint =
        format!("{name} must be a whole number from {} to {}.", range.start(), range.end());
    Ok(value.filter(|value| range.contains(value)).ok_or(complaint)?)
}

fn run(start: Instant, report: &mut Report) -> Result {
    let allowed = Duration::from_secs(setting("SPARSECL_KIT_SECONDS", 570, 10..=86_400)?);
    let entries = setting("SPARSECL_KIT_ENTRIES", 1 << 27, 10_000..=999_999_999)?;
    let work = env::current_exe()?.with_file_name("");
    // Programs are cached for this run only. NVIDIA's own cache lets the tests' processes share theirs.
    let variables = vec![
        ("SPARSECL_CACHE", work.join("programs").into()),
        ("CUDA_CACHE_PATH", work.join("cuda").into()),
        ("CUDA_CACHE_MAXSIZE", (1_u64 << 31).to_string().into()),
    ];
    let mut kit = Kit { work, variables, start, allowed };
    let (built, cores) = (fs::read_to_string("built")?, thread::available_parallelism()?);
    let kernel = fs::read_to_string("/proc/sys/kernel/osrelease")?;
    let source = built.split(' ').next().unwrap_or_default();
    report.fact(format!("Source {source}, on Linux {}, {cores} cores", kernel.trim()));

    let device = driver::find(&mut kit, report)?;
    report.fact(format!("Device: {device}"));
    if !device.starts_with("GPU") {
        report.fact("**This is a rehearsal. No figure here is a GPU's.**");
    }
    if entries < 100_000_000 {
        report
            .fact(format!("**The inputs have about {entries} entries, too few for the targets.**"));
    }
    check(&kit, report, cores.get().min(16))?;
    benchmark(&kit, report, entries)
}

/// The self-test runs beside the suite.
fn check(kit: &Kit, report: &mut Report, processes: usize) -> Result {
    let end = kit.after(0.42);
    let selftest = Running::start(kit.command("sparsecl").arg("selftest"))?;
    let selftest = thread::scope(|scope| {
        let selftest = scope.spawn(move || selftest.finish(end));
        suite::run(kit, report, processes, end).map(|()| selftest.join().expect("it ends"))
    })?;
    report.section("Self-test", quoted(&format!("{}{}", selftest.output, selftest.errors), 2000));
    report.stage("selftest", &selftest.outcome(), selftest.time);
    Ok(())
}

/// Each part may take about twice its share of the time that is left.
fn benchmark(kit: &Kit, report: &mut Report, entries: u64) -> Result {
    let mut shares: u32 = PARTS.iter().map(|part| part.1).sum();
    for (part, share) in PARTS {
        let left = kit.after(0.97).saturating_duration_since(Instant::now());
        let end = Instant::now() + left * 2 * share / (shares + share);
        shares -= share;
        let mut command = kit.command("bench");
        let ended =
            Running::start(command.args(part.split(' ')).arg(entries.to_string()))?.finish(end);
        let mut outcome = ended.outcome();
        let [met, missed] =
            ["| met |", "| MISSED |"].map(|cell| ended.output.matches(cell).count());
        if met + missed > 0 {
            outcome += &format!("; targets: {met} met, {missed} missed");
        }
        report.section(&format!("Benchmark: {part}"), ended.output + &quoted(&ended.errors, 40));
        report.stage(&format!("benchmark: {part}"), &outcome, ended.time);
    }
    Ok(())
}
