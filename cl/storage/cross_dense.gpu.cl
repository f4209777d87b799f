// Through local memory: a tile is read along its lines and written across
// them, so that both coalesce. A tile that the shape cuts short one way grows the other way.

#define ITEMS (LOCAL_BYTES / GROUP_SIZE >= 6 * (sizeof(Value) + 1) ? 4 : 1)
#define CELLS ((uint)(GROUP_SIZE * ITEMS))
#define SIDE (GROUP_SIZE < 32 ? GROUP_SIZE : 32)
// A tile's lines are an odd distance apart, which avoids bank conflicts.
#define ROOM (CELLS + CELLS / 2)

KERNEL cross_dense(uint height, uint width, Cells_Value restrict cells, Cells_Value restrict out) {
    local Value tile_values[ROOM];
    local uchar tile_present[ROOM];
    const uint tile_height = min(height, CELLS / min(width, (uint)SIDE));
    const uint tile_width = min(width, CELLS / tile_height), pitch = tile_width | 1;
    const uint across = (width - 1) / tile_width + 1;
    const uint tiles = across * ((height - 1) / tile_height + 1);

    for (ulong tile = GROUP; tile < tiles; tile += GROUPS) {
        uint top = (uint)tile / across * tile_height, left = (uint)tile % across * tile_width;
        uint lines = min(tile_height, height - top), places = min(tile_width, width - left);
        for (uint item = 0; item < ITEMS; item++) {
            uint cell = item * GROUP_SIZE + LANE;
            uint line = cell / tile_width, place = cell % tile_width;
            if (line >= lines || place >= places) continue;
            uint from = (top + line) * width + left + place;
            if (cells.present) tile_present[line * pitch + place] = cells.present[from];
            if (Value_STORED) tile_values[line * pitch + place] = cells.values[from];
        }
        SYNC();
        for (uint item = 0; item < ITEMS; item++) {
            uint cell = item * GROUP_SIZE + LANE;
            uint line = cell % tile_height, place = cell / tile_height;
            if (line >= lines || place >= places) continue;
            uint to = (left + place) * height + top + line;
            if (cells.present) out.present[to] = tile_present[line * pitch + place];
            if (Value_STORED) out.values[to] = tile_values[line * pitch + place];
        }
        SYNC();
    }
}
