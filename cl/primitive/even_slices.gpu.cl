// A GPU's layout of a prepared matrix (Liu and Vinter, "CSR5: an efficient storage format for
// cross-platform sparse matrix-vector multiplication", 2015). The entries are cut into equal pieces,
// whatever their lines, so nothing is padded and no line is too long. A slice is ABREAST pieces, and
// holds their first entries, then their second ones, and so on. What fills no slice stays in order.

enum { ABREAST = 32 };

// The line of a piece's first entry, and a bit for each entry that ends a line.
typedef struct {
    uint line, ends;
} Cut;

// Only lines with entries count, and `ids` has their indices unless all do. A last cut follows them.
typedef struct {
    uint count, piece_entries, lines;
    global const uint *optional ids;
    global Cut *cuts;
} EvenSlices;

// Where entry s of a piece lies.
INLINE uint place_of(EvenSlices slices, uint piece, uint s) {
    uint slice = piece / ABREAST * ABREAST * slices.piece_entries;
    bool is_whole = slices.count - slice >= ABREAST * slices.piece_entries;
    return is_whole ? slice + s * ABREAST + piece % ABREAST : piece * slices.piece_entries + s;
}

// Writes the cuts, and the entry that belongs in each place.
KERNEL cut_evenly(global const uint *offsets, EvenSlices slices, uint cut_count, global uint *order) {
    uint line = 0;
    FOR_EACH(piece, cut_count) {
        ulong begin = piece * slices.piece_entries;
        line = begin < slices.count ? line_of(offsets, line, slices.lines, begin) : slices.lines;
        uint ends = 0;
        for (uint s = 0; s < slices.piece_entries && begin + s < slices.count; s++) {
            order[place_of(slices, piece, s)] = begin + s;
            ends |= (uint)(offsets[line + popcount(ends) + 1] == begin + s + 1) << s;
        }
        slices.cuts[piece].line = line;
        slices.cuts[piece].ends = ends;
    }
}
