//! The constants of the `gpu` schedule that only a card can settle. The GPU kit tries others.

/// Any values give the same results, but for the grouping of rounded sums.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guesses {
    /// The work-items of a work-group.
    pub group_size: u32,
    /// A work-group's local memory. More would cost occupancy.
    pub local_bytes: u32,
    /// The fewest entries that are worth a work-group.
    pub grain: u32,
    /// The work-groups that a compute unit runs at once, which OpenCL does not tell.
    pub groups_for_a_unit: u32,
    /// How many times the shares of a large sum fill the device.
    pub waves_of_shares: u32,
    /// A work-item's steps in a tile of a sum over lines. An odd number avoids bank conflicts.
    pub line_steps: u32,
    /// Its keys in a tile of a sort, which are odd too.
    pub sort_items: u32,
    /// Its entries in a tile of a merge.
    pub merge_items: u32,
    /// The entries in a piece of a prepared matrix: a multiple of 4, up to 32.
    pub piece_entries: u32,
    /// The cost of a product that is pushed and sorted, in entries pulled.
    pub sorted_product: u32,
    /// The most grains of products in a row that one work-group accumulates.
    pub accumulated_grains: u32,
    /// What an edge costs a work-group that runs a round by itself.
    pub edge_nanoseconds: u32,
}

impl Guesses {
    /// What a context has unless it is given others.
    pub const DEFAULT: Self = Self {
        group_size: 256,
        local_bytes: 32 << 10,
        grain: 2048,
        groups_for_a_unit: 8,
        waves_of_shares: 16,
        line_steps: 7,
        sort_items: 11,
        merge_items: 4,
        piece_entries: 16,
        sorted_product: 12,
        accumulated_grains: 128,
        edge_nanoseconds: 10,
    };
}
