// An entry of A takes a step for each entry of the row of B that it meets or, if a mask that keeps
// its positions has a shorter row, one for each entry of that.
INLINE bool steps_through_mask(uint2 met, uint2 masked, Filter mask) {
    return !mask.negated && masked.y - masked.x < met.y - met.x;
}
