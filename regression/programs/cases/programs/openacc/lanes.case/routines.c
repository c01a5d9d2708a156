enum { COLUMNS = 150 };

static void halve(int* n) {
    *n /= 2;
}

#pragma acc routine vector
double spread(double* row, int n) {
    double copy[COLUMNS], least = row[0], most = row[0];
    halve(&n);
#pragma acc loop vector reduction(min:least) reduction(max:most)
    for (int j = 0; j < n; j++) {
        copy[j] = row[j];
        least = row[j] < least ? row[j] : least;
        most = row[j] > most ? row[j] : most;
    }
    if (n % 4 == 0)
        return most;
#pragma acc loop vector
    for (int j = 0; j < n; j++)
        row[j] = copy[n - 1 - j] - least;
    return most - least;
}

#pragma acc routine worker
double smoothPlanes(double (*planes)[COLUMNS], int count) {
    double sum = 0;
#pragma acc loop worker reduction(+:sum)
    for (int p = 0; p < count; p++)
        sum += spread(planes[p], COLUMNS - p);
    return sum;
}

// It has no loop, though its level would allow one.
#pragma acc routine vector
void countOnce(int* counter) {
    ++*counter;
}

#pragma acc routine seq
double spreadAlone(double* row, int n) {
    double own[n], sum = 0;
    for (int j = 0; j < n; j++)
        own[j] = row[j];
    for (int j = 0; j < n; j++)
        sum += own[n - 1 - j] * j;
    return sum;
}
