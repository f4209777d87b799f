// The transposition of `height` lines of `width` cells.

extern Values Value;
