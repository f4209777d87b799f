//! Several processes of one job on one machine, which share out its devices and cores.

use std::env::{var, var_os};

use super::{ContextBuilder, DeviceInfo, DeviceKind, discovery, pocl};
use crate::Result;

/// Where Open MPI's launcher and MPICH's tell how many processes they have started on a machine.
const NEIGHBOURS: [&str; 2] = ["OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS"];

impl ContextBuilder {
    /// The defaults for process `turn` of the `turns` on this machine.
    pub(crate) fn in_turn(turn: usize, turns: usize) -> Result<Self> {
        let wanted = var("SPARSECL_DEVICE").ok().filter(|wanted| !wanted.is_empty());
        let first = discovery::choose(wanted.as_deref())?;
        let sort = |it: &DeviceInfo| (it.kind, it.platform.clone(), it.shares_host_memory);
        let mut alike = discovery::devices()?;
        alike
            .retain(|it| sort(it) == sort(&first) && (wanted.is_none() || it.index == first.index));
        let device = &alike[turn % alike.len()];
        let sharers = match device.kind == DeviceKind::Cpu || device.shares_host_memory {
            true => turns,
            false => (turn % alike.len()..turns).step_by(alike.len()).count(),
        };
        Ok(Self::default()
            .device(device.index)
            .memory_limit(device.memory / 10 * 9 / sharers as u64))
    }
}

/// Gives PoCL this process's share of the machine's cores, where it would take them all.
///
/// Call it first in `main`, before MPI starts. It sets `POCL_MAX_PTHREAD_COUNT`, unless that is set
/// or another thread runs. The share is never more than the cores that the process is bound to.
pub fn share_cores() {
    const SETTING: &str = "POCL_MAX_PTHREAD_COUNT";
    #[cfg(target_os = "linux")]
    if pocl::is_only_thread() && var_os(SETTING).is_none() {
        // SAFETY: `sysconf` only reads.
        let cores = unsafe { libc::sysconf(libc::_SC_NPROCESSORS_ONLN) }.max(1) as usize;
        let neighbours = NEIGHBOURS.iter().find_map(|name| var(name).ok()?.parse().ok());
        let bound = std::thread::available_parallelism().map_or(cores, usize::from);
        let share = (cores / neighbours.unwrap_or(1_usize).max(1)).clamp(1, bound);
        // SAFETY: there is no other thread to read the environment, or to start one that would.
        unsafe { std::env::set_var(SETTING, share.to_string()) };
    }
}
