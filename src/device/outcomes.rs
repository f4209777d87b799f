//! Commands that the driver accepts and then fails, as when a watchdog kills a kernel.
//!
//! Such a command leaves an array unwritten, so nothing may run or be believed after it.

use std::collections::VecDeque;
use std::sync::{Mutex, OnceLock};

use opencl3::event::{CL_COMPLETE, Event};

use super::handle::Handle;
use super::{Call, lock};
use crate::Result;

/// A host that never waits looks at the oldest commands once it holds so many.
const MOST_UNSEEN: usize = 256;

#[derive(Default)]
pub(super) struct Outcomes {
    /// In the order of the queue, each with the name of its call or its kernel.
    unseen: Mutex<VecDeque<(&'static str, Handle<Event>)>>,
    failure: OnceLock<(&'static str, i32)>,
}

impl Outcomes {
    pub fn watch(&self, name: &'static str, command: Event) -> Result<()> {
        let mut unseen = lock(&self.unseen);
        unseen.push_back((name, Handle::new(command)));
        let is_long = unseen.len() > MOST_UNSEEN;
        drop(unseen);
        if is_long { self.look() } else { Ok(()) }
    }

    /// Learns how the commands have fared that have ended. A wait must be followed by this.
    pub fn look(&self) -> Result<()> {
        let mut unseen = lock(&self.unseen);
        while let Some((name, oldest)) = unseen.front() {
            // A status counts down to `CL_COMPLETE`, and an error is below that.
            match oldest.command_execution_status().call("clGetEventInfo")?.0 {
                CL_COMPLETE => {}
                code @ ..CL_COMPLETE => _ = self.failure.set((name, code)),
                _ => break,
            }
            unseen.pop_front();
        }
        self.ensure_sound()
    }

    pub fn ensure_sound(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |&(name, code)| Err(code).call(name))
    }
}
