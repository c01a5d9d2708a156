#pragma once

static inline void scale(int n, int factor, int *values)
{
#pragma dvm region inout(values[0:n - 1])
    {
#pragma dvm parallel(1)
        for (int i = 0; i < n; i++)
            values[i] = factor * values[i] + OFFSET;
    }
}

static inline int fetched(const int *values, int at)
{
#pragma dvm get_actual(values[at])
    return values[at];
}
