// Puts a closure's fault where the host reads it together with other words.

KERNEL relay_fault(global const uint *fault, global uint *report) {
    if (LANE == 0) *report = *fault;
}
