KERNEL line_lengths(OUTLINE_PARAMS, global uchar *present, global uint *lengths) {
    FOR_EACH(line, lines) {
        uint length = offsets[line + 1] - offsets[line];
        lengths[line] = length;
        if (present) present[line] = length > 0;
    }
}
