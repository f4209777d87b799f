// A tally is a value's key, and how often its line has held that key up to there.

extern Type Input, Tally;
extern Closure key;
