// The layout of a prepared matrix: sliced ELLPACK (Kreutzer et al., "A unified sparse matrix data
// format for efficient general sparse matrix-vector multiplication", 2014) in tiles, unpadded.
//
// A tile is a band of rows by a panel of columns, so that 16 bits index it and its parts of both
// vectors stay in the cache. Each row of a tile is cut into pieces. Those of one length form a run,
// the longest first, which keeps a row's pieces in order. A slice is LANES pieces of a run, or the
// rest. Its words are its rows and then, step by step, its columns; its values go step by step too.
//
// Before a band's tiles come its diagonal slices: LANES consecutive rows, each of which has the
// columns of the one before it, plus one. Their words are the first row, the length, and the first
// row's columns in two halves each.

enum { LANES = 16, LONGEST_PIECE = 32, INDEX_BITS = 16 };

// A band's values take the same range as they do in CSR.
typedef struct {
    uint top, bottom, first_word, word_count, diagonal_slices;
} Band;

// `runs` has the number of pieces for each band, panel and length.
typedef struct {
    uint panels, panel_bits;
    global Band *bands;
    global uint *runs;
} Tiles;
#define RUN_COUNT(tiles) ((ulong)tiles.panels * LONGEST_PIECE)
#define LENGTH_IN(run) (LONGEST_PIECE - (uint)(run) % LONGEST_PIECE)
