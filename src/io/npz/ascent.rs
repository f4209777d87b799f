//! Whether an archive's entries are in order, with no position twice, and so need no sort.

use std::ops::Range;

use super::positions::Word;
use crate::io::parallel::map_jobs;
use crate::io::text::Fault;

/// Few enough to be in the cache for a second look.
const BLOCK_ENTRIES: usize = 1 << 16;

/// `majors` are the offsets of the lines if the entries are compressed, and else each entry's line.
pub fn ascends(majors: &[Word], minors: &[Word], is_compressed: bool) -> Result<bool, Fault> {
    let starts = (1..minors.len()).step_by(BLOCK_ENTRIES);
    let blocks = starts.map(|start| start..minors.len().min(start + BLOCK_ENTRIES));
    let follow = if is_compressed { follow_in_lines } else { follow_as_pairs };
    let verdicts = map_jobs(blocks.collect(), |block| Ok(follow(majors, minors, block)))?;
    Ok(!verdicts.contains(&false))
}

fn number(word: &Word) -> u32 {
    u32::from_ne_bytes(*word)
}

/// Whether the block's indices fail to rise only where a line begins. Counting all such places needs
/// no loop within a line, and so no branch.
fn follow_in_lines(offsets: &[Word], indices: &[Word], block: Range<usize>) -> bool {
    let falls = |(before, index): (&Word, &Word)| u32::from(number(before) >= number(index));
    let neighbours = indices[block.start - 1..].iter().zip(&indices[block.clone()]);
    let everywhere: u32 = neighbours.map(falls).sum();

    let line = |entry: usize| offsets.partition_point(|start| (number(start) as usize) < entry);
    let spans = offsets[line(block.start)..=line(block.end)].array_windows();
    let at_start = |[start, end]: &[Word; 2]| {
        let entry = number(start) as usize;
        falls((&indices[entry - 1], &indices[entry])) & u32::from(start != end)
    };
    everywhere == spans.map(at_start).sum::<u32>()
}

fn follow_as_pairs(majors: &[Word], minors: &[Word], block: Range<usize>) -> bool {
    let entries = block.start - 1..block.end;
    let key = |(major, minor)| u64::from(number(major)) << 32 | u64::from(number(minor));
    let keys = majors[entries.clone()].iter().zip(&minors[entries]).map(key);
    keys.is_sorted_by(|before, after| before < after)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeat_is_found_wherever_it_lies_among_blocks_and_lines() {
        let count = BLOCK_ENTRIES as u32 + 5;
        // Lines of three entries, with an empty one after each.
        let starts = (0..count).step_by(3).chain([count]).flat_map(|start| [start; 2]);
        let offsets = Vec::from_iter(starts.map(u32::to_ne_bytes));
        let rows = Vec::from_iter((0..count).map(|entry| (entry / 3).to_ne_bytes()));
        let sound = Vec::from_iter((0..count).map(|entry| (entry % 3).to_ne_bytes()));
        for entry in (1..4).chain(BLOCK_ENTRIES - 2..count as usize) {
            let mut columns = sound.clone();
            columns[entry] = columns[entry - 1];
            // The same column in the next line is no repeat.
            let is_sound = entry % 3 == 0;
            if is_sound {
                columns[entry..entry + 3].copy_from_slice(&[2, 3, 4].map(u32::to_ne_bytes));
            }
            assert_eq!(ascends(&offsets, &columns, true).unwrap(), is_sound, "{entry}");
            assert_eq!(ascends(&rows, &columns, false).unwrap(), is_sound, "{entry}");
        }
    }
}
