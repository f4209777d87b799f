//! A newcomer's first command: each algorithm on a file of four edges, with every cache empty,
//! beside a program that builds and launches one empty kernel. Arguments pick commands by name.

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, Device, get_all_devices};
use opencl3::kernel::{ExecuteKernel, Kernel};
use opencl3::program::Program;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const EMPTY_KERNEL: &str = "--empty-kernel";
const EDGES: &str = "2 3\n1 2\n3 1\n4 5\n";
const COMMANDS: [&str; 14] = [
    "bfs --source 1",
    "sssp --source 1",
    "components",
    "pagerank",
    "triangles",
    "betweenness",
    "clustering",
    "spanning-forest",
    "k-truss -k 3",
    "label-propagation",
    "components --strong",
    "cores",
    "similar",
    "communities",
];
const TURNS: usize = 3;
const MOST_RATIO: f64 = 3.0;
const MOST_WARM_SECONDS: f64 = 0.15;

fn main() -> Result {
    let words = Vec::from_iter(std::env::args().skip(1).filter(|word| word != "--bench"));
    if words == [EMPTY_KERNEL] {
        return launch_empty_kernel();
    }
    println!(
        "| command | cold, s | empty kernel, s | ratio | warm, s | |\n|---|--:|--:|--:|--:|---|"
    );
    for command in COMMANDS {
        if !words.is_empty() && !words.iter().any(|word| command.contains(word)) {
            continue;
        }
        let turns = Result::<Vec<_>>::from_iter((0..TURNS).map(|_| take_turn(command)))?;
        let [empty, cold, warm] = [0, 1, 2].map(|side| {
            let mut times = Vec::from_iter(turns.iter().map(|turn| turn[side]));
            times.sort_by(f64::total_cmp);
            times[TURNS / 2]
        });
        let ratio = cold / empty;
        let verdict =
            if ratio <= MOST_RATIO && warm < MOST_WARM_SECONDS { "met" } else { "MISSED" };
        println!("| {command:<17} | {cold:.2} | {empty:.2} | {ratio:.1} | {warm:.3} | {verdict} |");
    }
    Ok(())
}

/// The seconds of the empty kernel, and of the command's first and second run.
fn take_turn(arguments: &str) -> Result<[f64; 3]> {
    let (theirs, ours) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let file = ours.path().join("edges.txt");
    std::fs::write(&file, EDGES)?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_sparsecl"));
    command.args(arguments.split(' ')).arg(file);
    let empty = seconds(Command::new(std::env::current_exe()?).arg(EMPTY_KERNEL), theirs.path())?;
    Ok([empty, seconds(&mut command, ours.path())?, seconds(&mut command, ours.path())?])
}

fn seconds(command: &mut Command, caches: &Path) -> Result<f64> {
    for variable in ["SPARSECL_CACHE", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"] {
        command.env(variable, caches.join(variable));
    }
    let start = Instant::now();
    match command.output()?.status.success() {
        true => Ok(start.elapsed().as_secs_f64()),
        false => Err(format!("{command:?} failed").into()),
    }
}

#[allow(unsafe_code)]
fn launch_empty_kernel() -> Result {
    let device = *get_all_devices(CL_DEVICE_TYPE_ALL)?.first().ok_or("there is no device")?;
    let context = Context::from_device(&Device::new(device))?;
    let queue = CommandQueue::create_default(&context, 0)?;
    let program = Program::create_and_build_from_source(&context, "kernel void nothing() {}", "")?;
    let kernel = Kernel::create(&program, "nothing")?;
    // SAFETY: the kernel takes nothing and does nothing.
    unsafe { ExecuteKernel::new(&kernel).set_global_work_size(1).enqueue_nd_range(&queue) }?;
    Ok(queue.finish()?)
}
