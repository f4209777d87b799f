//! Which rounds one work-group runs by itself, and how many rows run side by side.

use std::time::Duration;

use crate::cl::propagate::pull::PULLED_BLOCK;
use crate::device::{Machine, Schedule};
use crate::primitive::Sum;
use crate::storage::Sizes;

/// The work of one launch, in grains. It keeps a launch well below a display driver's watchdog.
const GRAINS_FOR_A_LAUNCH: u64 = 512;
/// The scratch of a batch of rows that have little each.
const BYTES_FOR_A_BATCH: u64 = 16 << 20;
/// How many unexplored edges one core pulls past in the time that it pushes one.
const PULLED_FOR_A_PUSH: u32 = 12;
/// A pull that is shared takes a launch, and a launch with nothing to do costs far less than a wait.
const LAUNCHES_FOR_A_WAIT: u32 = 6;

fn budget(machine: &Machine) -> u64 {
    GRAINS_FOR_A_LAUNCH.saturating_mul(machine.grain).min((u32::MAX / 2).into())
}

#[derive(Clone, Copy)]
pub(super) struct Planner<'a> {
    pub machine: &'a Machine,
    pub a: Sizes<'a>,
    pub sum: Sum<'a>,
    /// Whether the state is a mask, and whether terms are left out that would change nothing.
    pub masks: bool,
    pub prunes: bool,
    /// Whether the columns are at hand, and every vertex that changes is in the next frontier.
    pub may_pull: bool,
    /// The scratch for an entry of a frontier.
    pub entry_bytes: u64,
    pub rows: u32,
    /// Of a few launches and a wait, if that has been measured.
    pub round_trip: Option<Duration>,
}

#[derive(Clone, Copy)]
pub(super) struct Plan {
    /// The most edges of a round that is not worth a product.
    pub small_edges: u32,
    /// The most edges that one work-group takes on once it has begun, and the most entries.
    pub most_edges: u32,
    pub room: u32,
    pub pull: Option<Pull>,
    /// How many rows share a launch.
    pub batch: u32,
    /// The work after which a launch ends, in edges.
    pub budget: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Pull {
    /// The work-groups of each row.
    pub parts: u32,
    /// How many launches are queued before each wait.
    pub launches: u32,
    /// A round pulls if it has more than `fewest` edges, and one in `eagerness` of those unexplored.
    pub fewest: u32,
    pub eagerness: u32,
}

impl Planner<'_> {
    pub fn plan(&self) -> Plan {
        let (machine, vertices) = (self.machine, u64::from(self.a.shape.0));
        let allowance = machine.scratch_allowance(self.a.bytes);
        let fitting = allowance / self.entry_bytes;
        // On a CPU, a product passes over all vertices for each core. A mask lets it pull.
        let cores = self.sum.sharing(machine).compute_units;
        let worthwhile = match machine.schedule {
            Schedule::Gpu => self.edges_in_two_trips(),
            Schedule::Cpu if self.masks => vertices / 16,
            Schedule::Cpu if self.prunes => 2 * vertices / cores,
            Schedule::Cpu => vertices / 2 / cores,
        };
        let small_edges =
            worthwhile.max(machine.grain).min(fitting).min((u32::MAX / 2).into()) as u32;
        let pull = self.pull().filter(|_| vertices <= fitting);
        let most_edges = if pull.is_some() { u32::MAX } else { small_edges };
        let room = most_edges.min(self.a.shape.0);

        let row_bytes = (u64::from(room) + 1) * self.entry_bytes + 5 * vertices;
        let wanted = (BYTES_FOR_A_BATCH / row_bytes).max(4 * machine.compute_units);
        let batch = wanted.min(allowance / row_bytes).clamp(1, self.rows.max(1).into()) as u32;
        Plan { small_edges, most_edges, room, pull, batch, budget: budget(machine) }
    }

    /// The edges that one of a GPU's work-groups gets through while a large round is only launched.
    /// Small rounds group a sum otherwise, so where that shows, the time is left out of it.
    fn edges_in_two_trips(&self) -> u64 {
        let Machine { grain, guesses, .. } = self.machine;
        let measured = self.round_trip.filter(|_| !self.sum.shows_grouping);
        let edges =
            measured.map(|trip| 2 * trip.as_nanos() as u64 / u64::from(guesses.edge_nanoseconds));
        edges.map_or(grain.saturating_mul(8), |edges| edges.min(64 * grain))
    }

    /// Whether columns are at hand must not show in a result, so the sum's grouping must not.
    fn pull(&self) -> Option<Pull> {
        let (machine, vertices) = (self.machine, self.a.shape.0);
        let suits = self.masks && self.sum.settled.is_some() && !self.sum.shows_grouping;
        let spare_cores = machine.compute_units / u64::from(self.rows.max(1));
        let parts = (spare_cores as u32)
            .min(machine.groups(vertices))
            .clamp(1, vertices.div_ceil(PULLED_BLOCK).max(1));
        let eagerness = PULLED_FOR_A_PUSH * parts;
        let launches = if parts > 1 { LAUNCHES_FOR_A_WAIT } else { 1 };
        (machine.schedule == Schedule::Cpu && suits && self.may_pull && !self.a.is_dense)
            .then_some(Pull { parts, launches, fewest: vertices / 4, eagerness })
    }
}

/// How a sweep shares out its levels.
pub(super) struct SweepPlan {
    /// The work-groups of each row, which share a level of more than `narrow` vertices.
    pub parts: u32,
    pub narrow: u32,
    /// The vertices after which a launch ends.
    pub budget: u64,
}

impl SweepPlan {
    pub fn new(machine: &Machine, rows: u32, vertices: u32, edges: u32) -> Self {
        let work = u64::from(vertices) + u64::from(edges);
        let parts = (machine.groups(work * u64::from(rows)) / rows).max(1);
        let for_a_vertex = work.div_ceil(vertices.into());
        let narrow = if parts > 1 { machine.grain / for_a_vertex } else { u64::MAX };
        let narrow = narrow.saturating_mul(4).min(u32::MAX.into()) as u32;
        Self { parts, narrow, budget: budget(machine) / for_a_vertex }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Semiring;

    #[test]
    fn slow_launches_keep_more_rounds_small_unless_that_would_show() {
        let small_edges = |semiring: Semiring<f32, f32, f32>| {
            [1, 30, 300, 30_000].map(|microseconds| {
                let planner = Planner {
                    machine: &Machine::GPU,
                    a: Sizes::csr(&1000, 9000),
                    sum: semiring.untyped_sum(),
                    masks: false,
                    prunes: false,
                    may_pull: false,
                    entry_bytes: 32,
                    rows: 1,
                    round_trip: Some(Duration::from_micros(microseconds)),
                };
                planner.plan().small_edges
            })
        };
        assert_eq!(small_edges(Semiring::min_plus()), [2048, 6000, 60_000, 131_072]);
        assert_eq!(small_edges(Semiring::plus_times()), [16_384; 4]);
    }
}
