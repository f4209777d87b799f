// A sparse transposition is a stable counting sort by minor index, in which each share of the
// entries has counters of its own (Wang et al., "Parallel transposition of sparse data structures",
// 2016). Where its writes would miss the cache, it sorts only into buckets of neighbouring minor
// indices, and then sorts each bucket.

extern Values Value;
// The ends of this many buckets fit a core's own cache. So do this many recent lines of counters.
enum { MOST_BUCKETS = 2048, RECENT_LINES = 1024 };

// An entry's key is its minor index without the lowest `shift` bits.
typedef struct {
    uint shift, keys;
    // For each share, `stride` apart: first the count of each key, then its next place.
    ulong stride;
    global uint *places;
    // `before[group * GROUPS + share]` counts a share's entries below that work-group's keys.
    global uint *before;
    // Where each key's entries begin.
    global uint *offsets;
} Counters;
#define PLACES_OF(share) (counters.places + (share) * counters.stride)

typedef struct {
    uint minor, major;
#if Value_STORED
    Value value;
#endif
} Moving;

// Loads that follow a scattered store are slow, so entries are read this many at a time.
#define AT_ONCE 4
#define FOR_AT_ONCE(i) _Pragma("unroll") for (uint i = 0; i < AT_ONCE; i++)
#define BLOCK 512

// Counts those of the first `sampled` entries of each share that are far from all recent ones.
KERNEL count_far_entries(uint count, global const uint *minors, uint sampled, Status status) {
    uint recent[RECENT_LINES], far = 0;
    for (uint i = 0; i < RECENT_LINES; i++) recent[i] = NOWHERE;
    ulong begin = share_begin(count, GROUP);
    for (ulong k = begin; k < min(begin + sampled, (ulong)count); k++) {
        uint line = minors[k] / 16;
        far += recent[line % RECENT_LINES] != line;
        recent[line % RECENT_LINES] = line;
    }
    report_count(status, far, 0);
}

KERNEL count_keys(uint count, global const uint *restrict minors, Counters restrict counters) {
    global uint *counts = PLACES_OF(GROUP);
    for (ulong key = 0; key < counters.keys; key++) counts[key] = 0;
    ulong k = share_begin(count, GROUP), end = share_begin(count, GROUP + 1);
    for (ulong keys[AT_ONCE]; k + AT_ONCE <= end; k += AT_ONCE) {
        PREFETCH(minors + k + BLOCK);
        FOR_AT_ONCE(i) keys[i] = minors[k + i] >> counters.shift;
        FOR_AT_ONCE(i) counts[keys[i]]++;
    }
    for (; k < end; k++) counts[minors[k] >> counters.shift]++;

    ulong key = 0;
    for (uint group = 0, before = 0; group < GROUPS; group++) {
        ulong stop = share_begin(counters.keys, group);
        for (; key < stop; key++) before += counts[key];
        counters.before[group * GROUPS + GROUP] = before;
    }
}

KERNEL place_keys(Counters restrict counters) {
    uint place = 0;
    for (uint share = 0; share < GROUPS; share++) place += counters.before[GROUP * GROUPS + share];
    // A block at a time, so that all but the running sum is done on vectors.
    ulong key = share_begin(counters.keys, GROUP), end = share_begin(counters.keys, GROUP + 1);
    for (uint next[BLOCK]; key < end; key += BLOCK) {
        const ulong count = min(end - key, (ulong)BLOCK);
        for (ulong i = 0; i < count; i++) next[i] = PLACES_OF(0)[key + i];
        for (uint share = 1; share < GROUPS; share++)
            for (ulong i = 0; i < count; i++) next[i] += PLACES_OF(share)[key + i];
#pragma unroll 4
        for (ulong i = 0; i < count; i++) next[i] = place += next[i];
        for (uint share = GROUPS; share-- > 0;) {
            global uint *places = PLACES_OF(share) + key;
            for (ulong i = 0; i < count; i++) places[i] = next[i] -= places[i];
        }
        for (ulong i = 0; i < count; i++) counters.offsets[key + i] = next[i];
    }
    if (GROUP == GROUPS - 1) counters.offsets[counters.keys] = place;
}

INLINE void put(Moving entry, uint to, Entries_Value out) {
    out.indices[to] = entry.major;
#if Value_STORED
    out.values[to] = entry.value;
#endif
}

INLINE void move(ulong k, uint major, uint to, Lines_Value a, global Moving *moving,
                 Entries_Value out) {
#if Value_STORED
    Moving entry = {a.indices[k], major, a.values[k]};
#else
    Moving entry = {a.indices[k], major};
#endif
    if (moving) {
        PREFETCH(moving + to + 12);
        moving[to] = entry;
    } else {
        PREFETCH(out.indices + to + 16);
        if (Value_STORED) PREFETCH(out.values + to + 16);
        put(entry, to, out);
    }
}

// Into the buckets of `moving` if there are any, else into the result.
INLINE void move_share(Lines_Value a, Counters counters, global Moving *moving, Entries_Value out) {
    global uint *next = PLACES_OF(GROUP);
    const uint shift = moving ? counters.shift : 0;
    ulong k = share_begin(a.count, GROUP), end = share_begin(a.count, GROUP + 1);
    uint line = line_of(a.offsets, 0, a.lines, k), majors[BLOCK + RUN_OF_LINES];
    uint keys[AT_ONCE], to[AT_ONCE];
    while (k < end) {
        const ulong begin = k, stop = min(k + BLOCK, end);
        list_lines(majors, begin, stop - begin, a.offsets, &line);
        SCALAR_LOOP for (ulong i = 0; a.ids && i < stop - begin; i++) majors[i] = a.ids[majors[i]];
        for (; k + AT_ONCE <= stop; k += AT_ONCE) {
            PREFETCH(a.indices + k + BLOCK);
            if (Value_STORED) PREFETCH(a.values + k + BLOCK);
            PREFETCH(a.offsets + line + (k - begin));
            FOR_AT_ONCE(i) keys[i] = a.indices[k + i] >> shift;
            FOR_AT_ONCE(i) to[i] = next[keys[i]]++;
            FOR_AT_ONCE(i) move(k + i, majors[k + i - begin], to[i], a, moving, out);
        }
        SCALAR_LOOP for (; k < stop; k++)
            move(k, majors[k - begin], next[a.indices[k] >> shift]++, a, moving, out);
    }
}

KERNEL move_entries(Lines_Value restrict a, Counters restrict counters,
                    global Moving *restrict optional moving, Entries_Value restrict out) {
    // Two calls, so that neither loop tests it.
    if (moving) move_share(a, counters, moving, out);
    else move_share(a, counters, 0, out);
}

// `next[minor]` lies one after the offset of that minor index. It serves as its count, then as its
// next place, and so ends as the offset of the one after it.
INLINE void count_to_places(global uint *next, ulong low, ulong high, uint place) {
    for (ulong minor = low; minor < high; minor++) {
        uint count = next[minor];
        next[minor] = place;
        place += count;
    }
}

// All of it for a lone share, in plain loops that are quick to compile.
KERNEL cross_alone(Lines_Value restrict a, Counters restrict counters, Entries_Value restrict out) {
    global uint *next = counters.offsets + 1;
    for (ulong key = 0; key <= counters.keys; key++) counters.offsets[key] = 0;
    for (ulong k = 0; k < a.count; k++) next[a.indices[k]]++;
    count_to_places(next, 0, counters.keys, 0);
    for (ulong line = 0, k = 0; k < a.count; line++) {
        SCALAR_LOOP for (; k < a.offsets[line + 1]; k++)
            move(k, ID_OF(a, line), next[a.indices[k]]++, a, 0, out);
    }
}

// One work-item for each bucket.
KERNEL sort_buckets(uint width, Counters restrict counters, global const Moving *restrict moving,
                    global uint *restrict out_offsets, Entries_Value restrict out) {
    global uint *next = out_offsets + 1;
    ulong low = (ulong)GROUP << counters.shift;
    ulong high = min(low + (1ul << counters.shift), (ulong)width);
    uint begin = counters.offsets[GROUP], end = counters.offsets[GROUP + 1];
    if (GROUP == 0) out_offsets[0] = 0;

    Moving entries[AT_ONCE];
    uint to[AT_ONCE];
    ulong rest = end - (end - begin) % AT_ONCE;
    for (ulong minor = low; minor < high; minor++) next[minor] = 0;
    for (ulong k = begin; k < rest; k += AT_ONCE) {
        PREFETCH(out.indices + k);
        if (Value_STORED) PREFETCH(out.values + k);
        FOR_AT_ONCE(i) entries[i].minor = moving[k + i].minor;
        FOR_AT_ONCE(i) next[entries[i].minor]++;
    }
    for (ulong k = rest; k < end; k++) next[moving[k].minor]++;
    count_to_places(next, low, high, begin);
    for (ulong k = begin; k < rest; k += AT_ONCE) {
        FOR_AT_ONCE(i) entries[i] = moving[k + i];
        FOR_AT_ONCE(i) to[i] = next[entries[i].minor]++;
        FOR_AT_ONCE(i) put(entries[i], to[i], out);
    }
    for (ulong k = rest; k < end; k++)
        put(moving[k], next[moving[k].minor]++, out);
}
