//! Absurd input gets a clear refusal, or simply works, in a process whose memory is capped.

#[cfg(feature = "cli")]
mod commands;
mod expressions;
mod files;
mod memory;

use std::process::Command;
use std::{env, thread};

const FOUR_GIB: u64 = 4 << 30;
/// For tests that fill all the memory there is. It is too little for OpenCL.
const LITTLE: u64 = 160 << 20;

/// `command`, with a limit on the memory that it can write to. Unlike one on address space, that
/// leaves room for what GPU drivers and allocators only reserve.
fn capped(bytes: u64, command: &Command) -> Command {
    let mut shell = Command::new("sh");
    let script = format!("ulimit -d {} && exec \"$@\"", bytes / 1024);
    shell.args(["-c", &script, "sh"]).arg(command.get_program());
    let settings = command.get_envs().filter_map(|(name, value)| Some((name, value?)));
    shell.args(command.get_args()).envs(settings);
    // Each thread's stack counts, and the number of cores must not decide how much is left.
    shell.env("POCL_MAX_PTHREAD_COUNT", "1");
    shell
}

const IS_CHILD: &str = "SPARSECL_TEST_IS_CAPPED";

fn is_capped() -> bool {
    env::var_os(IS_CHILD).is_some()
}

/// Runs the calling test again in a capped process, where it runs `body` on a stack of 2 MiB.
fn under_cap(bytes: u64, body: fn()) {
    if is_capped() {
        let thread = thread::Builder::new().stack_size(2 << 20);
        return thread.spawn(body).unwrap().join().unwrap();
    }
    let mut test = Command::new(env::current_exe().unwrap());
    test.args([thread::current().name().unwrap(), "--exact", "--include-ignored"]);
    let output = capped(bytes, test.env(IS_CHILD, "1")).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && report.contains(" 1 passed"), "{}: {report}", output.status);
}

/// A stream of `start`, and then of `piece(0)`, `piece(1)` and so on for ever.
fn endless(
    start: &[u8],
    mut piece: impl FnMut(u64) -> Vec<u8> + Send,
) -> impl std::io::Read + Send {
    struct Endless<F>(std::io::Cursor<Vec<u8>>, F);
    impl<F: FnMut() -> Vec<u8>> std::io::Read for Endless<F> {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            if self.0.position() == self.0.get_ref().len() as u64 {
                self.0 = std::io::Cursor::new(self.1());
            }
            self.0.read(buffer)
        }
    }
    let mut numbers = 0..;
    let next = move || piece(numbers.next().unwrap());
    Endless(std::io::Cursor::new(start.to_vec()), next)
}

const BANNER: &str = "%%MatrixMarket matrix coordinate real general\n";

/// Small files that claim much, and why each is refused.
const FALSE_CLAIMS: [(&str, &str); 6] = [
    ("coordinate real general\n9 9 1000000000000000\n1 1 1", "above the limit of 4294967295"),
    ("coordinate real general\n9 9 4000000000\n1 1 1", "too few entries"),
    ("coordinate real general\n5000000000 5000000000 0", "above the limit of 4294967295"),
    ("array real general\n4000000000 4000000000\n1", "above the limit of 4294967295"),
    ("array real general\n65535 65535\n1", "too few entries"),
    ("array real skew-symmetric\n65535 65535\n1", "too few entries"),
];

/// A triangle among 4,000,000,000 vertices.
fn vast_graph() -> String {
    format!("{BANNER}4000000000 4000000000 3\n1 2 1\n2 4000000000 1\n4000000000 1 1\n")
}
