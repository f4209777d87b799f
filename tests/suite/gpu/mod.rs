//! What only the `gpu` schedule must do.

mod guesses;
mod launches;
mod waves;
