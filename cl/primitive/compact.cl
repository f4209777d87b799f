// Cells to entries, given how many are present in each work-group's share.

extern Values Value;
