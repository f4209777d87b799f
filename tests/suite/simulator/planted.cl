// Each runs on two work-groups of four, with a cell for each work-item.

#define ITEM get_global_id(0)
#define LANE get_local_id(0)

kernel void no_fault(global uint *cells) {
    local uint shared[4];
    shared[LANE] = ITEM;
    barrier(CLK_LOCAL_MEM_FENCE);
    cells[ITEM] = shared[3 - LANE];
}

kernel void a_race_between_work_groups(global uint *cells) { cells[LANE] = ITEM; }

kernel void a_missing_barrier(global uint *cells) {
    local uint shared[4];
    shared[LANE] = ITEM;
    cells[ITEM] = shared[3 - LANE];
}

kernel void a_read_past_the_end(global uint *cells) {
    if (ITEM == 7) cells[ITEM] = cells[ITEM + 1];
}

kernel void a_write_past_local_memory(global uint *cells) {
    local uint shared[4];
    shared[LANE + 1] = ITEM;
}

kernel void a_divergent_barrier(global uint *cells) {
    if (LANE < 2) barrier(CLK_LOCAL_MEM_FENCE);
}
