//! Timing several sides in turns.

use std::time::{Duration, Instant};

use sparsecl::{Context, Result, bench};

const TURNS: usize = 7;
const FEWEST_TURNS: usize = 3;
const LONG_CONTEST: Duration = Duration::from_secs(3);
const TURN: Duration = Duration::from_millis(30);
/// Long enough for OpenMP's spinning threads to park, and leave the cores to the next side.
const PAUSE: Duration = Duration::from_millis(12);

/// A side that gives its own time, so that it can leave its preparation out.
pub type TimedSide<'a> = Box<dyn FnMut() -> f64 + 'a>;

/// Our side, by the library's own clock.
pub fn on_device<'a, R>(
    ctx: &'a Context,
    mut call: impl FnMut() -> Result<R> + 'a,
) -> TimedSide<'a> {
    Box::new(move || {
        in_milliseconds(bench::time(ctx, &mut call).unwrap_or_else(|error| panic!("{error}")))
    })
}

pub fn in_milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// Each side's median. Speeds drift, so the sides take short turns.
pub fn medians_in_turns(mut sides: Vec<TimedSide>) -> Vec<f64> {
    let mut turns = vec![Vec::new(); sides.len()];
    let start = Instant::now();
    for turn in 0..TURNS {
        if turn == FEWEST_TURNS && start.elapsed() > LONG_CONTEST {
            break;
        }
        for (side, turns) in sides.iter_mut().zip(&mut turns) {
            std::thread::sleep(PAUSE);
            let (start, mut samples) = (Instant::now(), Vec::new());
            while start.elapsed() < TURN {
                samples.push(side());
            }
            turns.push(median(samples));
        }
    }
    turns.into_iter().map(median).collect()
}
