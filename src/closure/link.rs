//! Dropping a long chain of ops, each of which holds the next, in a loop and not by recursion.

use std::cell::RefCell;

type Held = Box<dyn Send + Sync>;

thread_local! {
    /// What waits to be dropped, while a link on this thread is being dropped.
    static WAITING: RefCell<Option<Vec<Held>>> = const { RefCell::new(None) };
}

/// Holds a value, and puts off its drop until that of any other link has returned.
pub struct Link(Option<Held>);

impl Link {
    pub fn new(held: impl Send + Sync + 'static) -> Self {
        Self(Some(Box::new(held)))
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        // Only a thread that is ending has no list.
        _ = WAITING.try_with(|waiting| {
            let is_first = waiting.borrow().is_none();
            (waiting.borrow_mut().get_or_insert_default()).extend(self.0.take());
            if is_first {
                let next = || waiting.borrow_mut().as_mut()?.pop();
                std::iter::from_fn(next).for_each(drop);
                waiting.take();
            }
        });
    }
}
