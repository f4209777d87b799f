extern Values Value;

KERNEL gather(global const Value *values, global const uint *positions, uint count,
              global Value *out) {
    FOR_EACH(i, count) out[i] = values[positions[i]];
}
