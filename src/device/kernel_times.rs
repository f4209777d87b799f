//! Each kernel's time on the device, from the driver's profiling events.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Mutex;
use std::time::Duration;

use opencl3::event::{CL_COMPLETE, Event};

use super::handle::Handle;
use super::{Call, lock};
use crate::Result;

/// The most events that are held. A host this far ahead of the device waits for the oldest.
const MOST_PENDING: usize = 1024;

/// What the device spent in the kernels of one name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KernelTime {
    /// The kernel's name in the OpenCL source. It may change between releases.
    pub name: &'static str,
    /// How many times it ran.
    pub launches: u64,
    /// The total from each launch's start to its end, by the device's clock.
    pub time: Duration,
}

impl KernelTime {
    /// What was added to the `earlier` totals, the longest first.
    pub(crate) fn since(mut totals: Vec<Self>, earlier: &[Self]) -> Vec<Self> {
        for total in &mut totals {
            if let Some(earlier) = earlier.iter().find(|earlier| earlier.name == total.name) {
                total.launches -= earlier.launches;
                total.time -= earlier.time;
            }
        }
        totals.retain(|total| total.launches > 0);
        totals.sort_by_key(|total| Reverse(total.time));
        totals
    }
}

#[derive(Default)]
pub(super) struct KernelTimer(Mutex<Launches>);

#[derive(Default)]
struct Launches {
    pending: VecDeque<(&'static str, Handle<Event>)>,
    totals: BTreeMap<&'static str, KernelTime>,
}

impl KernelTimer {
    pub fn add(&self, name: &'static str, launch: Event) -> Result<()> {
        let mut launches = lock(&self.0);
        launches.pending.push_back((name, Handle::new(launch)));
        if launches.pending.len() > MOST_PENDING {
            launches.count_oldest()?;
        }
        Ok(())
    }

    /// The totals of the launches that have ended, the longest first.
    pub fn totals(&self) -> Result<Vec<KernelTime>> {
        let mut launches = lock(&self.0);
        // A status counts down to `CL_COMPLETE`, and an error is below that.
        while let Some((_, oldest)) = launches.pending.front()
            && oldest.command_execution_status().call("clGetEventInfo")?.0 <= CL_COMPLETE
        {
            launches.count_oldest()?;
        }
        let totals = launches.totals.values().copied().collect();
        Ok(KernelTime::since(totals, &[]))
    }
}

impl Launches {
    fn count_oldest(&mut self) -> Result<()> {
        let Some((name, event)) = self.pending.pop_front() else {
            return Ok(());
        };
        event.wait().call("clWaitForEvents")?;
        let [start, end] = [event.profiling_command_start(), event.profiling_command_end()]
            .map(|instant| instant.call("clGetEventProfilingInfo"));
        let none = KernelTime { name, launches: 0, time: Duration::ZERO };
        let total = self.totals.entry(name).or_insert(none);
        total.time += Duration::from_nanos(end?.saturating_sub(start?));
        total.launches += 1;
        Ok(())
    }
}
