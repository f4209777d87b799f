// Where each pair of entries goes in a Kronecker product. A term's pairs are ranked by left line,
// right line, left entry and right entry, which is the result's order.
//
// A second term pairs the left positions that this one lacks with the lines of `between`, which
// is null if there is none. Its pairs fall between these, and shift them by a closed form too.

#define LINES_PARAMS(name) \
    uint name##_lines, global const uint *name##_ids, global const uint *name##_offsets
#define FACTOR_PARAMS(name, T) \
    uint name##_height, uint name##_width, LINES_PARAMS(name), SLOTS_PARAMS(name, T)
#define FACTOR_ARGS(name) \
    name##_height, name##_width, name##_lines, name##_ids, name##_offsets, SLOTS_ARGS(name)
#define TERM_PARAMS FACTOR_PARAMS(left, Left), FACTOR_PARAMS(right, Right), LINES_PARAMS(between)
#define TERM_ARGS FACTOR_ARGS(left), FACTOR_ARGS(right), between_lines, between_ids, between_offsets

// Unless some term MEETS_ABSENT positions, there is only one, and its factors have no flags.
#define IS_PRESENT(name, k) (!MEETS_ABSENT || !name##_present || name##_present[k])

// A result that is COO has majors, and one that is dense has no indices.
#define WRITE_PAIR(to, major, index, found, value) \
    do {                                           \
        if (HAS_MAJORS) out_majors[to] = major;    \
        if (HAS_INDICES) out_indices[to] = index;  \
        if (DROPS) out_present[to] = found;        \
        out_values[to] = value;                    \
    } while (false)

// The pairs of one left line and one right line, which make one line of the result.
typedef struct {
    uint major;
    uint left_begin, left_length, right_begin, right_length;
    uint first_rank;
    uint shift;          // The second term's pairs in earlier lines.
    uint between_length; // Its pairs for each left position that this term lacks.
} Block;

INLINE void enter_block(Block *block, uint left_line, uint right_line, TERM_PARAMS) {
    uint i = left_ids ? left_ids[left_line] : left_line;
    uint k = right_ids ? right_ids[right_line] : right_line;
    block->major = i * right_height + k;
    block->left_begin = left_offsets[left_line];
    block->left_length = left_offsets[left_line + 1] - block->left_begin;
    block->right_begin = right_offsets[right_line];
    block->right_length = right_offsets[right_line + 1] - block->right_begin;
    block->first_rank = block->left_begin * right_count + block->left_length * block->right_begin;
    block->shift = block->between_length = 0;
    if (MEETS_ABSENT && between_offsets) {
        uint line = between_ids ? lower_bound(between_ids, 0, between_lines, k) : k;
        bool is_held = !between_ids || (line < between_lines && between_ids[line] == k);
        block->shift = (i * left_width - block->left_begin) * between_offsets[between_lines] +
                       (left_width - block->left_length) * between_offsets[line];
        block->between_length = between_offsets[line + is_held] - between_offsets[line];
    }
}

// The left and right lines of the pair with this rank. The left one is `from` or a later one.
INLINE uint2 lines_of_pair(uint rank, uint from, TERM_PARAMS) {
    uint line = line_of(left_offsets, from, left_lines, rank / right_count);
    uint begin = left_offsets[line], length = left_offsets[line + 1] - begin;
    uint right_entry = (rank - begin * right_count) / length;
    return (uint2)(line, line_of(right_offsets, 0, right_lines, right_entry));
}

// The place in the result of a pair whose left entry is the `nth` of its line, at `left_index`.
INLINE uint place_of_pair(const Block *block, uint rank, uint nth, uint left_index) {
    return rank + block->shift + (left_index - nth) * block->between_length;
}

// Every factor holds all of its lines.
KERNEL kronecker_offsets(TERM_PARAMS, uint count, global uint *out_offsets) {
    uint lines = left_lines * right_lines;
    ulong line = share_begin(lines, GROUP) + LANE, end = share_begin(lines, GROUP + 1);
    while (line < end) {
        uint left_line = (uint)line / right_lines, first = left_line * right_lines;
        for (ulong stop = min(end, (ulong)first + right_lines); line < stop; line += GROUP_SIZE) {
            Block block;
            enter_block(&block, left_line, line - first, TERM_ARGS);
            out_offsets[line] = block.first_rank + block.shift;
        }
    }
    if (GROUP == 0 && LANE == 0) out_offsets[lines] = count;
}
