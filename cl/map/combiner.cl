// An element-wise closure: from an optional `Left` and an optional `Right` to an optional `Out`.

extern Values Left, Right;
extern Type Out;
extern Closure f;
