// An inclusive scan by any associative closure. A work-item goes through a run of the values.

extern Type Value;
extern Closure f;

// With no `out`, it leaves the total of each run but the last in `totals`. Once those are scanned,
// it begins each run from the one before it.
KERNEL scan_runs(Cells_Value x, uint run, global Value *optional totals, global Value *optional out,
                 Closures closures) {
    FOR_EACH(number, (x.len - 1) / run + (out != 0)) {
        ulong k = number * run, end = min(k + run, (ulong)x.len);
        Value sum = x.values[k];
        if (out && number > 0) sum = f(totals[number - 1], sum);
        if (out) out[k] = sum;
        while (++k < end) {
            sum = f(sum, x.values[k]);
            if (out) out[k] = sum;
        }
        if (!out) totals[number] = sum;
    }
}
