//! Random numbers that follow from a counter, so that no state is shared and no order matters
//! (Salmon et al., "Parallel random numbers: as easy as 1, 2, 3", 2011).

use crate::element::is_float;
use crate::{Number, Op, op};

/// A generator that closures can call. Each pair of counters, such as a vertex and a round, gives
/// an independent uniform number: a float from 0 up to 1, or an integer of any value.
///
/// The same seed and counters give the same number on every device, and on the host. No two pairs
/// give the same 64-bit integer, so those can break ties. It is not for cryptography.
///
/// ```
/// # use sparsecl::prelude::*;
/// # let ctx = Context::new()?;
/// let chance = sparsecl::random::<f32>(42);
/// let a = ClMatrix::fill(&ctx, (100, 100), true)?;
/// let tenth = a.map_indexed(&op!(|i, j, v| (chance(i, j) < 0.1).then_some(v)))?;
/// assert!((900..1100).contains(&tenth.nnz()));
/// # Ok::<(), sparsecl::Error>(())
/// ```
pub fn random<T: Number>(seed: u64) -> Op<(u32, u32), T> {
    // The last step of SplitMix64, which is one to one.
    let mix = op!(|word: u64| {
        let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        word ^ word >> 31
    });
    let key = mix(seed.wrapping_add(0x9e37_79b9_7f4a_7c15));
    let bits = op!(|high: u32, low: u32| {
        mix(mix((u64::from(high) << 32 | u64::from(low)) ^ key).wrapping_add(key))
    });
    match (is_float::<T>(), size_of::<T>()) {
        (false, _) => op!(|high, low| bits(high, low).cast()),
        (true, 4) => op!(|high, low| ((bits(high, low) >> 40) as u32 as f32 * F32_STEP).cast()),
        (true, _) => op!(|high, low| ((bits(high, low) >> 11) as f64 * F64_STEP).cast()),
    }
}

const F32_STEP: f32 = f32::EPSILON / 2.0;
const F64_STEP: f64 = f64::EPSILON / 2.0;
