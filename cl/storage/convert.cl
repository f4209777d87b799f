// Between (major, minor) pairs and positions in a dense matrix of the given width.

KERNEL flatten(global const uint *majors, global const uint *minors, uint count, uint width,
               global uint *positions) {
    FOR_EACH(k, count) positions[k] = majors[k] * width + minors[k];
}

KERNEL unflatten(global const uint *positions, uint count, uint width, global uint *majors,
                 global uint *minors) {
    FOR_EACH(k, count) {
        uint major = positions[k] / width;
        majors[k] = major;
        minors[k] = positions[k] - major * width;
    }
}
