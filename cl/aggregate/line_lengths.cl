KERNEL line_lengths(Outline outline, Cells_uint out) {
    FOR_EACH(line, outline.lines) {
        uint length = outline.offsets[line + 1] - outline.offsets[line];
        out.values[line] = length;
        if (out.present) out.present[line] = length > 0;
    }
}
