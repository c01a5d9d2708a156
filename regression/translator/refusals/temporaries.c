// `private` is proposed only where no input lets an iteration read an earlier value.
double x[50], y[50];

void temporaries(int on, int m)
{
    double kept = 1, same = 0, all = 0, inner = 0, unset, empty = 2, carried, skipped = 0;
#pragma dvm region
    {
// error: missing-private: the iterations assign 'kept' (line 19), which they all share; line 20 may read 'kept' where the iteration has not assigned it, so it cannot be private yet; assign it on every path first, or use a copy that each iteration makes
// error: missing-private: the iterations assign 'same' (line 21), which they all share; add private(same)
// error: missing-private: the iterations assign 'all' (line 22), which they all share; add private(all)
// error: missing-private: the iterations assign 'inner' (line 24), which they all share; add private(inner)
// error: missing-private: the iterations assign 'unset' (line 26), which they all share; add private(unset)
// error: missing-private: the iterations assign 'empty' (line 27), which they all share; line 28 may read 'empty' where the iteration has not assigned it, so it cannot be private yet; assign it on every path first, or use a copy that each iteration makes
// error: missing-private: the iterations assign 'carried' (line 29), which they all share; line 30 may read 'carried' where the iteration has not assigned it, so it cannot be private yet; assign it on every path first, or use a copy that each iteration makes
// error: missing-private: the iterations assign 'skipped' (line 31), which they all share; add private(skipped)
#pragma dvm parallel(1)
        for (int i = 0; i < 50; i++) {
            if (on) kept = i;
            y[i] = kept;
            if (x[i] > 0) same = i;
            if (on) all = 1; else all = 2;
            if (x[i] > 0) y[i] += same + all;
            for (int j = 0; j < m; j++) inner = j;
            for (int j = 0; j < m; j++) y[i] += inner;
            if (m == 1) unset = 1; else if (m == 2) unset = 2;
            for (int j = 0; j < m; j++) empty = j;
            y[i] += unset + empty;
            if (i == 0 || on) carried = i;
            y[i] += carried;
            if (on) skipped = 1; else continue;
            y[i] += skipped;
        }
    }
}
