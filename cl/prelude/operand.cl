// The operands that kernels take, and how to read them. Each stands for the Rust type of its name.
// `Slots_T` is a pattern: a unit that is given the type `A` can use `Slots_A`.

typedef enum {
    FULL,    // a value at every position
    BITMAP,  // the same, with a byte that tells whether it is present
    SPARSE,  // values beside their sorted indices
    ALIGNED, // sparse, at exactly the indices that the kernel visits
} Form;

// The entries of a vector or of a matrix's lines, in any form.
typedef struct {
    uint count;
    global const uint *optional indices;
    global const uchar *optional present;
    global const T *values;
} Slots_T;

typedef struct {
    uint len;
    global uchar *optional present;
    global T *values;
} Cells_T;

typedef struct {
    uint count;
    global uint *indices;
    global T *values;
} Entries_T;

// For one of a rising series of indices: whether `index` is present. Leaves `*at`, which starts
// at 0, where `value_at` finds its value.
INLINE bool seek(Form form, ulong index, ulong *at, uint count, global const uint *indices,
                 global const uchar *present) {
    *at = form == SPARSE ? gallop(indices, *at, count, index) : index;
    return form == SPARSE ? *at < count && indices[*at] == index : form != BITMAP || present[index];
}
#define SEEK(slots, form, index, at) \
    seek(form, index, at, slots.count, slots.indices, slots.present)

// A position that is safe to read whether or not `seek` found an entry.
INLINE ulong value_at(Form form, bool found, ulong at) { return form == SPARSE && !found ? 0 : at; }

// Where each line's entries begin. With `ids`, only those lines are held.
// Only kernels that include "primitive/lines" may be given one without `offsets`.
typedef struct {
    uint lines, width;
    global const uint *optional ids;
    global const uint *optional offsets;
} Outline;

// An outline and its slots.
typedef struct {
    uint lines;
    global const uint *optional ids;
    global const uint *optional offsets;
    uint count;
    global const uint *optional indices;
    global const uchar *optional present;
    global const T *values;
} Lines_T;

// The entries [x, y) of the line with index `id`.
INLINE uint2 line_extent(uint id, uint lines, global const uint *ids, global const uint *offsets) {
    uint line = ids ? find(ids, lines, id) : id;
    return ids && line == NOWHERE ? (uint2)(0, 0) : (uint2)(offsets[line], offsets[line + 1]);
}
#define EXTENT(of, id) line_extent(id, of.lines, of.ids, of.offsets)
#define ID_OF(of, line) (of.ids ? of.ids[line] : (uint)(line))

// Some lines, end to end: entry p, in line i, is entry `starts[i] + p - offsets[i]` of the matrix.
// A kernel that chooses them leaves their lengths in `offsets`.
typedef struct {
    uint lines;
    global uint *starts;
    global uint *offsets;
} Selection;

// A mask. It allows the positions that it stores or, if `negated`, the others. A vector is row 0.
typedef struct {
    uint lines;
    global const uint *optional ids;
    global const uint *optional offsets;
    uint count;
    global const uint *optional indices;
    global const uchar *optional present;
    uint row_step, column_step;
    Bool negated;
} Filter;

// The entries [x, y) in a row of a sparse mask.
INLINE uint2 filter_row(Filter filter, uint row) {
    return filter.offsets ? EXTENT(filter, row) : (uint2)(0, filter.count);
}

// These two are for a mask that is known to have flags.
INLINE bool allows_cell(Filter filter, ulong cell) {
    return filter.present[cell] != filter.negated;
}

INLINE ulong cell_of(Filter filter, ulong row, ulong column) {
    return row * filter.row_step + column * filter.column_step;
}

INLINE bool allows(Filter filter, uint row, uint column) {
    if (filter.present) return allows_cell(filter, cell_of(filter, row, column));
    if (!filter.indices) return (filter.count > 0) != filter.negated;
    return (locate(filter.indices, filter_row(filter, row), column) != NOWHERE) != filter.negated;
}
