// A sparse transposition in two stable steps whose writes stay in the cache: into buckets of
// neighbouring minor indices, then a counting sort of each bucket.
// `places[bucket * GROUPS + group]` first counts a share's entries; once scanned, it says where
// they go.

extern Values Value;
// The ends of this many buckets fit a core's own cache.
enum { MOST_BUCKETS = 2048 };

typedef struct {
    uint minor, major;
#if Value_STORED
    Value value;
#endif
} Moving;

// Loads that follow a scattered store are slow, so entries are read this many at a time.
#define AT_ONCE 4
#define FOR_AT_ONCE(i) _Pragma("unroll") for (uint i = 0; i < AT_ONCE; i++)

KERNEL count_buckets(uint count, global const uint *restrict minors, uint shift, uint buckets,
                     global uint *restrict places) {
    uint counts[MOST_BUCKETS];
    for (uint bucket = 0; bucket < buckets; bucket++) counts[bucket] = 0;
    ulong k = share_begin(count, GROUP), end = share_begin(count, GROUP + 1);
    for (uint ids[AT_ONCE]; k + AT_ONCE <= end; k += AT_ONCE) {
        FOR_AT_ONCE(i) ids[i] = minors[k + i] >> shift;
        FOR_AT_ONCE(i) counts[ids[i]]++;
    }
    for (; k < end; k++) counts[minors[k] >> shift]++;
    for (uint bucket = 0; bucket < buckets; bucket++)
        places[bucket * GROUPS + GROUP] = counts[bucket];
}

KERNEL fill_buckets(Lines_Value restrict a, uint shift, uint buckets,
                    global const uint *restrict places, global Moving *restrict moving) {
    uint next[MOST_BUCKETS];
    for (uint bucket = 0; bucket < buckets; bucket++)
        next[bucket] = places[bucket * GROUPS + GROUP];

    ulong k = share_begin(a.count, GROUP), end = share_begin(a.count, GROUP + 1);
    for (uint line = k < end ? line_of(a.offsets, 0, a.lines, k) : 0; k < end; line++) {
        uint major = ID_OF(a, line);
        for (ulong line_end = min(end, (ulong)a.offsets[line + 1]); k < line_end; k++) {
            uint minor = a.indices[k];
            global Moving *to = moving + next[minor >> shift]++;
            PREFETCH(to + 12);
            to->minor = minor;
            to->major = major;
#if Value_STORED
            to->value = a.values[k];
#endif
        }
    }
}

INLINE void put(Moving entry, uint to, Entries_Value out) {
    out.indices[to] = entry.major;
#if Value_STORED
    out.values[to] = entry.value;
#endif
}

// One work-item for each bucket. `out_offsets[minor + 1]` serves as the count of that minor index,
// then as its next place, and so ends as the offset of the one after it.
KERNEL sort_buckets(uint width, uint shift, uint shares, global const uint *restrict places,
                    global const Moving *restrict moving, global uint *restrict out_offsets,
                    Entries_Value restrict out) {
    global uint *next = out_offsets + 1;
    ulong low = (ulong)GROUP << shift, high = min(low + (1ul << shift), (ulong)width);
    uint begin = places[GROUP * shares], end = places[(GROUP + 1) * shares];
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

    for (ulong minor = low, place = begin; minor < high; minor++) {
        uint count = next[minor];
        next[minor] = place;
        place += count;
    }

    for (ulong k = begin; k < rest; k += AT_ONCE) {
        FOR_AT_ONCE(i) entries[i] = moving[k + i];
        FOR_AT_ONCE(i) to[i] = next[entries[i].minor]++;
        FOR_AT_ONCE(i) put(entries[i], to[i], out);
    }
    for (ulong k = rest; k < end; k++)
        put(moving[k], next[moving[k].minor]++, out);
}
