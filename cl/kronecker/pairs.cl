// Where each pair of entries goes in a Kronecker product. A term's pairs are ranked by left line,
// right line, left entry and right entry, which is the result's order.
//
// A second term pairs the left positions that this one lacks with the lines of `between`, which
// has no offsets if there is none. Its pairs fall between these, and shift them by a closed form.

#include "map/combiner"
// Unless some term MEETS_ABSENT positions, there is only one, and its factors have no flags.
// A result that is COO has majors, and one that is dense has no indices.
extern bool MEETS_ABSENT, HAS_MAJORS, HAS_INDICES, DROPS;

// A factor has an entry for each position of its part, and flags that say which the operand has.
typedef struct {
    Lines_Left left;
    Lines_Right right;
    global const uchar *optional left_present;
    global const uchar *optional right_present;
    Outline between;
    uint left_width, right_height, right_width;
} Term;

typedef struct {
    global uint *optional majors;
    global uint *optional indices;
    Cells_Out cells;
} Output;

#define IS_PRESENT(side, k) (!MEETS_ABSENT || !term.side##_present || term.side##_present[k])

INLINE void write_pair(Output out, ulong to, uint major, uint index, bool found, Out value) {
    if (HAS_MAJORS) out.majors[to] = major;
    if (HAS_INDICES) out.indices[to] = index;
    if (DROPS) out.cells.present[to] = found;
    out.cells.values[to] = value;
}

// The pairs of one left line and one right line, which make one line of the result.
typedef struct {
    uint major;
    uint left_begin, left_length, right_begin, right_length;
    uint first_rank;
    uint shift;          // The second term's pairs in earlier lines.
    uint between_length; // Its pairs for each left position that this term lacks.
} Block;

INLINE void enter_block(Block *block, uint left_line, uint right_line, Term term) {
    const Outline between = term.between;
    uint i = ID_OF(term.left, left_line), k = ID_OF(term.right, right_line);
    block->major = i * term.right_height + k;
    block->left_begin = term.left.offsets[left_line];
    block->left_length = term.left.offsets[left_line + 1] - block->left_begin;
    block->right_begin = term.right.offsets[right_line];
    block->right_length = term.right.offsets[right_line + 1] - block->right_begin;
    block->first_rank =
        block->left_begin * term.right.count + block->left_length * block->right_begin;
    block->shift = block->between_length = 0;
    if (MEETS_ABSENT && between.offsets) {
        uint line = between.ids ? lower_bound(between.ids, 0, between.lines, k) : k;
        bool is_held = !between.ids || (line < between.lines && between.ids[line] == k);
        block->shift = (i * term.left_width - block->left_begin) * between.offsets[between.lines] +
                       (term.left_width - block->left_length) * between.offsets[line];
        block->between_length = between.offsets[line + is_held] - between.offsets[line];
    }
}

// The left and right lines of the pair with this rank. The left one is `from` or a later one.
INLINE uint2 lines_of_pair(uint rank, uint from, Term term) {
    uint line = line_of(term.left.offsets, from, term.left.lines, rank / term.right.count);
    uint begin = term.left.offsets[line], length = term.left.offsets[line + 1] - begin;
    uint right_entry = (rank - begin * term.right.count) / length;
    return (uint2)(line, line_of(term.right.offsets, 0, term.right.lines, right_entry));
}

// The place in the result of a pair whose left entry is the `nth` of its line, at `left_index`.
INLINE uint place_of_pair(const Block *block, uint rank, uint nth, uint left_index) {
    return rank + block->shift + (left_index - nth) * block->between_length;
}

// Every factor holds all of its lines.
KERNEL kronecker_offsets(Term term, uint count, global uint *out_offsets) {
    uint lines = term.left.lines * term.right.lines;
    ulong line = share_begin(lines, GROUP) + LANE, end = share_begin(lines, GROUP + 1);
    while (line < end) {
        uint left_line = (uint)line / term.right.lines, first = left_line * term.right.lines;
        ulong stop = min(end, (ulong)first + term.right.lines);
        for (; line < stop; line += GROUP_SIZE) {
            Block block;
            enter_block(&block, left_line, line - first, term);
            out_offsets[line] = block.first_rank + block.shift;
        }
    }
    if (GROUP == 0 && LANE == 0) out_offsets[lines] = count;
}
