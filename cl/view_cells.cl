// out[line, place] = element(line, place) for `height` lines of `width` cells, a tile at a time.
// A tile's work-items stand `abreast` along a line, in tiers on consecutive lines. On a CPU that
// leaves two plain loops: what depends on the line alone leaves the inner one, which vectorises.

KERNEL view_cells(uint height, uint width, uint tile_height, uint tile_width, uint most_abreast,
                  uint listed, global uchar *restrict out_present,
                  global Out *restrict out_values, global uint *status, CLOSURE_PARAMS) {
    GROUP_SCRATCH;
#if HAS_LISTS
    // `element` only clamps an index that is out of range. This raises the fault.
    FOR_EACH(k, listed) check(k);
#endif
    const uint abreast = GROUP_SIZE == 1 ? 1 : min(most_abreast, (uint)GROUP_SIZE);
    const uint tiers = GROUP_SIZE / abreast, tier = LANE / abreast, file = LANE % abreast;
    const uint across = (width - 1) / tile_width + 1;
    const ulong tiles = (ulong)across * ((height - 1) / tile_height + 1);
    const ulong last_tile = tier < tiers ? tiles * (GROUP + 1) / GROUPS : 0;
    uint count = 0;
    for (ulong tile = tiles * GROUP / GROUPS; tile < last_tile; tile++) {
        ulong top = (uint)tile / across * tile_height, left = (uint)tile % across * tile_width;
        ulong bottom = min(top + tile_height, (ulong)height);
        ulong right = min(left + tile_width, (ulong)width);
        for (ulong line = top + tier; line < bottom; line += tiers) {
            for (ulong place = left + file; place < right; place += abreast) {
                Out out;
                bool found = element(line, place, &out);
                out_values[line * width + place] = out;
                if (DROPS) out_present[line * width + place] = found;
                count += found;
            }
        }
    }
    if (DROPS) report_count(status, count, group_scratch);
}
