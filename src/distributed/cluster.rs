//! The processes that work together, each with its device.

use std::fmt;
use std::rc::Rc;

use mpi::traits::Communicator;

use super::link::Link;
use super::{Grid, Traffic};
use crate::{Context, ContextBuilder, Element, Error, Result};

/// Some MPI processes, each with one device.
///
/// Every process must make the same calls in the same order, on the cluster and on its matrices and
/// vectors. Those that return no `Result` are exempt. Clones are the same cluster.
#[derive(Clone)]
pub struct Cluster {
    link: Rc<Link>,
    ctx: Context,
    pub(super) grid: Option<Grid>,
}

impl Cluster {
    /// The `processes`, each with the context that it gives. Its messages stay apart from yours.
    pub fn new(processes: &impl Communicator, ctx: Context) -> Result<Self> {
        Ok(Self { link: Rc::new(Link::new(processes)), ctx, grid: None })
    }

    /// Opens a context in each process too, so that failing to is the same error in all.
    ///
    /// Processes on one machine take turns among the devices of the default one's kind and driver,
    /// unless `SPARSECL_DEVICE` names one. Those that share a device, or the host's
    /// memory, share the memory limit. `settings` has the last word.
    pub fn open(
        processes: &impl Communicator,
        settings: impl FnOnce(ContextBuilder) -> ContextBuilder,
    ) -> Result<Self> {
        let (link, machine) = (Link::new(processes), processes.split_shared(0));
        let (turn, turns) = (machine.rank() as usize, machine.size() as usize);
        let ctx = link.together(|| settings(ContextBuilder::in_turn(turn, turns)?).build())?;
        Ok(Self { link: Rc::new(link), ctx, grid: None })
    }

    /// The same cluster, whose new matrices lie on this grid rather than on the one that suits each.
    pub fn with_grid(&self, grid: Grid) -> Result<Self> {
        let (Grid { rows, columns, .. }, size) = (grid, self.size());
        match rows.checked_mul(columns) == Some(size) {
            true => Ok(Self { grid: Some(grid), ..self.clone() }),
            false => {
                Err(Error::invalid("grid", format!("{rows}×{columns} is not {size} processes")))
            }
        }
    }

    /// This process's device.
    pub fn context(&self) -> &Context {
        &self.ctx
    }

    /// This process's number, from 0.
    pub fn rank(&self) -> usize {
        self.link.rank
    }

    /// The number of processes.
    pub fn size(&self) -> usize {
        self.link.size
    }

    /// What this process has sent so far.
    pub fn traffic(&self) -> Traffic {
        self.link.traffic.get()
    }

    /// Runs `work`, which may fail in some processes only, and gives all the same error if it does.
    ///
    /// Every call of this module is like that already. Put steps of your own in one, such as opening
    /// a file, or else a process that returns early leaves the others waiting. `work` may use the
    /// cluster. If it panics, the job is aborted.
    pub fn together<R>(&self, work: impl FnOnce() -> Result<R>) -> Result<R> {
        self.link.together(work)
    }

    /// The `items` of all processes, end to end, in each of them.
    pub fn all_gather<T: Element>(&self, items: &[T]) -> Result<Vec<T>> {
        self.together(|| self.pooled(items))
    }

    /// Sends each process its one of the `messages`, which may be of any length. Returns those that
    /// came from all processes, end to end, and the length of each.
    pub fn exchange(&self, messages: &[&[u8]]) -> Result<(Vec<u8>, Vec<usize>)> {
        self.together(|| {
            if messages.len() != self.size() {
                let reason = format!("there are {} for {} processes", messages.len(), self.size());
                return Err(Error::invalid("messages", reason));
            }
            let (bytes, lengths) = self.link.exchange(messages)?;
            Ok((bytes, lengths.into_iter().map(|length| length as usize).collect()))
        })
    }

    pub(super) fn link(&self) -> &Link {
        &self.link
    }

    pub(super) fn ensure_same(&self, other: &Self, operation: &'static str) -> Result<()> {
        Rc::ptr_eq(&self.link, &other.link)
            .then_some(())
            .ok_or(Error::ContextMismatch { operation })
    }

    /// Refuses a shape beyond 32 bits, or one that is not the same in all processes.
    pub(super) fn ensure_shape(&self, shape: (usize, usize)) -> Result<()> {
        let narrow = |what, size: usize| {
            u32::try_from(size).or(Err(Error::TooLarge { what, size: size as u128 }))
        };
        let own =
            (narrow("the number of rows", shape.0)?, narrow("the number of columns", shape.1)?);
        let all = self.pooled(&[own])?;
        let Some(rank) = all.iter().position(|shape| *shape != all[0]) else {
            return Ok(());
        };
        let reason =
            format!("it is {:?} in process 0, but {:?} in process {rank}", all[0], all[rank]);
        Err(Error::invalid("shape", reason))
    }
}

impl fmt::Debug for Cluster {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Cluster");
        fields.field("rank", &self.rank()).field("size", &self.size()).field("context", &self.ctx);
        fields.finish()
    }
}
