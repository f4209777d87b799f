// A value for each of `height` lines of `width` cells, a tile at a time: f(line, place) if the
// closure READS_POSITION, and else f(left[place], right[place]) along a single line.
//
// A tile's work-items stand `abreast` along a line, in tiers on consecutive lines. On a CPU that
// leaves two plain loops: what depends on the line alone leaves the inner one, which vectorises.

#include "map/combiner"
extern Form LEFT_FORM, RIGHT_FORM;
extern bool READS_POSITION, DROPS;
// Raises a fault that `f` would only cover up. It is called on each number below `checked`.
extern optional Closure check;

typedef struct {
    uint height, width, tile_height, tile_width, most_abreast;
} Tiling;

// The result may be a dense operand's own arrays, since each cell is read before it is written.
#if READS_POSITION
#define UNSHARED restrict
#else
#define UNSHARED
#endif

KERNEL map_cells(Tiling tiling, Slots_Left left, Slots_Right right, uint checked,
                 Cells_Out UNSHARED out, Status status, Closures closures) {
    GROUP_SCRATCH;
#ifdef check
    FOR_EACH(k, checked) check(k);
#endif
    const uint abreast = GROUP_SIZE == 1 ? 1 : min(tiling.most_abreast, (uint)GROUP_SIZE);
    const uint tiers = GROUP_SIZE / abreast, tier = LANE / abreast, file = LANE % abreast;
    const uint across = (tiling.width - 1) / tiling.tile_width + 1;
    const ulong tiles = (ulong)across * ((tiling.height - 1) / tiling.tile_height + 1);
    const ulong last_tile = tier < tiers ? tiles * (GROUP + 1) / GROUPS : 0;
#if !READS_POSITION
    ulong left_at = 0, right_at = 0;
#endif
    uint count = 0;
    for (ulong tile = tiles * GROUP / GROUPS; tile < last_tile; tile++) {
        ulong top = (uint)tile / across * tiling.tile_height;
        ulong begin = (uint)tile % across * tiling.tile_width;
        ulong bottom = min(top + tiling.tile_height, (ulong)tiling.height);
        ulong end = min(begin + tiling.tile_width, (ulong)tiling.width);
        for (ulong line = top + tier; line < bottom; line += tiers) {
            for (ulong place = begin + file; place < end; place += abreast) {
                Out value;
#if READS_POSITION
                bool found = f(line, place, &value);
#else
                bool has_left = SEEK(left, LEFT_FORM, place, &left_at);
                bool has_right = SEEK(right, RIGHT_FORM, place, &right_at);
                Left l = read_Left(left, value_at(LEFT_FORM, has_left, left_at));
                Right r = read_Right(right, value_at(RIGHT_FORM, has_right, right_at));
                bool found = f(has_left, l, has_right, r, &value);
#endif
                out.values[line * tiling.width + place] = value;
                if (DROPS) out.present[line * tiling.width + place] = found;
                count += found;
            }
        }
    }
    if (DROPS) report_count(status, count, group_scratch);
}
