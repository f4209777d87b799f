// The parameters that each kind of operand becomes, and how to read them.

// `Slots`: the entries of a vector or of a matrix's lines, in one of these forms.
#define FULL 0    // a value at every position
#define BITMAP 1  // the same, with a byte that tells whether it is present
#define SPARSE 2  // values beside their sorted indices
#define ALIGNED 3 // sparse, at exactly the indices that the kernel visits
#define SLOTS_PARAMS(name, T)                                              \
    uint name##_count, global const uint *name##_indices,                  \
        global const uchar *name##_present, global const T *name##_values
#define SLOTS_ARGS(name) name##_count, name##_indices, name##_present, name##_values

// For one of a rising series of indices: whether `index` is present. Leaves `*at`, which starts
// at 0, where `value_at` finds its value.
INLINE bool seek(uint form, ulong index, ulong *at, uint count, global const uint *indices,
                 global const uchar *present) {
    *at = form == SPARSE ? gallop(indices, *at, count, index) : index;
    return form == SPARSE ? *at < count && indices[*at] == index : form != BITMAP || present[index];
}
#define SEEK(name, form, index, at) \
    seek(form, index, at, name##_count, name##_indices, name##_present)

// A position that is safe to read whether or not `seek` found an entry.
INLINE ulong value_at(uint form, bool found, ulong at) { return form == SPARSE && !found ? 0 : at; }

// `Outline`: where each line's entries begin. With `line_ids`, only those lines are held.
#define OUTLINE_PARAMS uint lines, global const uint *line_ids, global const uint *offsets
#define OUTLINE_ARGS lines, line_ids, offsets

// The entries [x, y) of the line with index `id`.
INLINE uint2 line_extent(uint id, OUTLINE_PARAMS) {
    uint line = line_ids ? find(line_ids, lines, id) : id;
    return line_ids && line == NOWHERE ? (uint2)(0, 0) : (uint2)(offsets[line], offsets[line + 1]);
}

// `Filter`: the positions that a vector mask allows. With neither array, it stores all of them.
#define FILTER_PARAMS                                                                    \
    uint mask_count, global const uint *mask_indices, global const uchar *mask_present, \
        uint mask_negated
#define FILTER_ARGS mask_count, mask_indices, mask_present, mask_negated

INLINE bool allows(uint index, FILTER_PARAMS) {
    bool stored = mask_present ? mask_present[index]
                               : !mask_indices || find(mask_indices, mask_count, index) != NOWHERE;
    return stored != (mask_negated != 0);
}
