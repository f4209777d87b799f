//! The one way in which processes talk: an exchange of bytes between all of them.
//!
//! An exchange begins with a round in which each process tells every other how much is coming, or
//! that it has failed. A process that fails between two exchanges goes straight to such a round, at
//! the end of its [`Link::together`]. So wherever the others are, that is the next thing they hear.

use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;
use std::ops::Sub;

use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, Source};

use super::failure;
use crate::{Error, Result};

/// MPI counts in `i32`, so a longer message goes in pieces.
const PIECE_BYTES: usize = 1 << 30;
/// Marks a word of a round as a failure. The rest of the word is the depth of its scope.
const FAILED: u64 = 1 << 63;

/// What one process has sent to the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// The bytes of its messages.
    pub bytes: u64,
    /// Its messages. One of over 1 GiB counts once for each piece.
    pub messages: u64,
    /// How often it has waited for all the others. Each time is an `MPI_Alltoall` of one word.
    pub rounds: u64,
}

impl Sub for Traffic {
    type Output = Self;

    fn sub(self, earlier: Self) -> Self {
        Self {
            bytes: self.bytes.saturating_sub(earlier.bytes),
            messages: self.messages.saturating_sub(earlier.messages),
            rounds: self.rounds.saturating_sub(earlier.rounds),
        }
    }
}

pub(super) struct Link {
    communicator: ManuallyDrop<SimpleCommunicator>,
    pub rank: usize,
    pub size: usize,
    pub traffic: Cell<Traffic>,
    /// How many calls of `together` are under way.
    depth: Cell<u64>,
    /// An error that all know of, with the depth of the scope that it ends. Until that has ended,
    /// the processes may be at different points, and so nothing more is sent.
    failure: RefCell<Option<(u64, Vec<u8>)>>,
}

impl Link {
    pub fn new(processes: &impl Communicator) -> Self {
        Self {
            communicator: ManuallyDrop::new(processes.duplicate()),
            rank: processes.rank() as usize,
            size: processes.size() as usize,
            traffic: Cell::default(),
            depth: Cell::new(0),
            failure: RefCell::new(None),
        }
    }

    /// Runs `work`, which then has succeeded in every process or has one error in all.
    pub fn together<R>(&self, work: impl FnOnce() -> Result<R>) -> Result<R> {
        let _guard = AbortOnPanic(self);
        let depth = self.depth.get();
        self.depth.set(depth + 1);
        let outcome = work();
        let agreed = self.round(outcome.as_ref().map(|_| vec![0; self.size]));
        self.failure.borrow_mut().take_if(|failure| failure.0 > depth);
        self.depth.set(depth);
        agreed.and(outcome)
    }

    /// Gives each process its word, and returns the word from each. It must be within `together`.
    pub fn round(&self, words: Result<Vec<u64>, &Error>) -> Result<Vec<u64>> {
        if let Some((_, error)) = &*self.failure.borrow() {
            return Err(failure::decode(error));
        }
        let own_error = words.as_ref().err().copied();
        let heard = self.all_to_all(words.unwrap_or(vec![FAILED | self.depth.get(); self.size]));
        // That of the outermost scope, and among those, of the first process.
        let Some((word, first)) = heard.iter().zip(0..).filter(|it| *it.0 >= FAILED).min() else {
            return Ok(heard);
        };
        let error = own_error.filter(|_| first == self.rank).map_or(Vec::new(), failure::encode);
        let lengths = self.all_to_all(vec![error.len() as u64; self.size]);
        let (own, mut error) = (error, room_for(&lengths));
        self.transfer(&vec![&own[..]; self.size], &mut error, &lengths);
        Err(failure::decode(&self.failure.borrow_mut().insert((word - FAILED, error)).1))
    }

    /// Sends each process its message. Returns those from all, end to end, and their lengths.
    pub fn exchange(&self, messages: &[&[u8]]) -> Result<(Vec<u8>, Vec<u64>)> {
        let lengths = self.announce(messages)?;
        let mut received = room_for(&lengths);
        self.transfer(messages, &mut received, &lengths);
        Ok((received, lengths))
    }

    /// The same, into a `room` that is known to be as long as what will come.
    pub fn exchange_into(&self, messages: &[&[u8]], room: &mut [u8]) -> Result<()> {
        self.announce(messages).map(|lengths| self.transfer(messages, room, &lengths))
    }

    fn announce(&self, messages: &[&[u8]]) -> Result<Vec<u64>> {
        self.round(Ok(messages.iter().map(|message| message.len() as u64).collect()))
    }

    fn all_to_all(&self, words: Vec<u64>) -> Vec<u64> {
        let mut heard = vec![0; self.size];
        self.communicator.all_to_all_into(&words[..], &mut heard[..]);
        self.traffic.update(|traffic| Traffic { rounds: traffic.rounds + 1, ..traffic });
        heard
    }

    fn transfer(&self, messages: &[&[u8]], mut rest: &mut [u8], lengths: &[u64]) {
        let mut traffic = self.traffic.get();
        mpi::request::scope(|scope| {
            let mut requests = Vec::new();
            for (rank, (message, &length)) in messages.iter().zip(lengths).enumerate() {
                let room;
                (room, rest) = std::mem::take(&mut rest).split_at_mut(length as usize);
                if rank == self.rank {
                    room.copy_from_slice(message);
                    continue;
                }
                let peer = self.communicator.process_at_rank(rank as i32);
                for piece in room.chunks_mut(PIECE_BYTES) {
                    requests.push(peer.immediate_receive_into(scope, piece));
                }
                for piece in message.chunks(PIECE_BYTES) {
                    requests.push(peer.immediate_send(scope, piece));
                    traffic.bytes += piece.len() as u64;
                    traffic.messages += 1;
                }
            }
            requests.into_iter().for_each(|request| request.wait_without_status());
        });
        self.traffic.set(traffic);
    }
}

fn room_for(lengths: &[u64]) -> Vec<u8> {
    vec![0; lengths.iter().sum::<u64>() as usize]
}

impl Drop for Link {
    fn drop(&mut self) {
        // Once MPI has ended, freeing a communicator aborts.
        if !mpi::environment::is_finalized() {
            drop(std::mem::replace(&mut *self.communicator, SimpleCommunicator::world()));
        }
    }
}

/// Ends the job if this process panics, since the others would wait for it for ever.
struct AbortOnPanic<'a>(&'a Link);

impl Drop for AbortOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.communicator.abort(101);
        }
    }
}
