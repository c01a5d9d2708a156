// A DVMH library. With FAULTY it lacks an actual; other builds give its helper another FACTOR.
#ifndef FACTOR
#define FACTOR 2
#endif
#define N 8

int field[N];
int factor = FACTOR;

int scaled(int value) {
    return factor * value;
}

void take_step(void) {
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < N; i++)
            field[i] += scaled(i);
    }
}

int solve(void) {
    take_step();
#pragma dvm get_actual(field)
    field[3] = 100;
#ifndef FAULTY
#pragma dvm actual(field[3])
#endif
    take_step();
#pragma dvm get_actual(field)
    return field[3];
}
