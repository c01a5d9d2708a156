void double_all(double* values, int count) {
#pragma dvm region inout(values[0:count - 1])
    {
#pragma dvm parallel(1)
        for (int i = 0; i < count; i++)
            values[i] *= 2;
    }
}
