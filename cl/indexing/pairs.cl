// The pairs of a scatter: slot k has one if both its index and its value are present.

typedef struct {
    Cells_uint indices;
    global const uchar *optional value_present;
} Pairs;

INLINE bool has_pair(Pairs pairs, ulong k) {
    return (!pairs.indices.present || pairs.indices.present[k]) &&
           (!pairs.value_present || pairs.value_present[k]);
}
