// Gangs with statements between their loops: shared scratch, inner reductions, workers, routines, atomics and output.
// flags: -fopenacc
#include <complex.h>
#include <stdio.h>

enum { ROWS = 37, COLUMNS = 150, PLANES = 5, BINS = 8 };
static double a[ROWS][COLUMNS], b[ROWS][COLUMNS], c[ROWS][PLANES][COLUMNS], perRow[ROWS];
static int counts[ROWS], starts[ROWS + 1];
static struct {
    unsigned odd : 1, length : 9;
} marks[ROWS];

#pragma acc routine vector
double spread(double* row, int n);
#pragma acc routine worker
double smoothPlanes(double (*planes)[COLUMNS], int count);
#pragma acc routine vector
void countOnce(int* counter);
#pragma acc routine seq
double spreadAlone(double* row, int n);

#pragma acc routine seq
static int increment(int* counter) {
    return ++*counter;
}

static void show(const char* title) {
    double check = 0;
    for (int i = 0; i < ROWS; i++) {
        check += (perRow[i] + counts[i] + marks[i].length - marks[i].odd) * (1 + i % 7);
        for (int j = 0; j < COLUMNS; j++)
            check += (b[i][j] + c[i][(i + j) % PLANES][j]) * (1 + (i + 3 * j) % 5);
    }
    printf("%s %.10e\n", title, check);
}

static void statementsBetweenLoops(void) {
    double total = 1;
#pragma acc parallel loop gang reduction(+:total)
    for (int i = 0; i < ROWS; i++) {
        double row[COLUMNS], sum = i, most = -1;
        float complex turns = 0;
        int any = 0, calls = 0;
        counts[i] += 3;
        const int first = increment(&calls) + increment(&counts[i]);
#pragma acc loop vector reduction(+:sum, turns) reduction(max:most) reduction(||:any)
        for (int j = COLUMNS - 1; j >= 0; j--) {
            row[j] = a[i][j] + first;
            sum += row[j];
            turns += j % 3 + I;
            most = row[j] > most ? row[j] : most;
            any = any || j == 4 * i + 20;
        }
        row[0] += sum;
        for (int pass = 0; pass < i % 3; pass++) {
#pragma acc loop vector
            for (unsigned long j = 1; j <= COLUMNS - 1; j += 2) {
                if (j % 5 == 0)
                    continue;
                row[j] += row[j - 1] / 8;
            }
        }
#pragma acc loop vector reduction(+:total)
        for (int j = 0; j < COLUMNS; j++) {
            b[i][j] = row[COLUMNS - 1 - j] / most;
            total += b[i][j];
        }
        perRow[i] = any + calls + crealf(turns) + cimagf(turns);
        total += most;
    }
    printf("total %.10e\n", total);
}

static void sparseRows(void) {
    const double* values = &a[0][0];
#pragma acc parallel loop gang copyin(values[0:ROWS * COLUMNS])
    for (int i = 0; i < ROWS; i++) {
        double sum = 0;
#pragma acc loop vector reduction(+:sum)
        for (int k = starts[i]; k < starts[i + 1]; k++)
            sum += values[k];
        perRow[i] = sum;
        marks[i].odd ^= i;
        marks[i].length += starts[i + 1] - starts[i];
    }
}

static void workers(void) {
#pragma acc parallel loop gang num_workers(3) vector_length(16)
    for (int i = 0; i < ROWS; i++) {
        double sums[PLANES], all = 0;
#pragma acc loop worker reduction(+:all)
        for (int p = 0; p < PLANES; p++) {
            double line[COLUMNS], sum = 0;
#pragma acc loop vector reduction(+:sum)
            for (int j = 0; j < COLUMNS; j++)
                sum += line[j] = a[i][j] * (p + 1);
            c[i][p][0] += 1;
#pragma acc loop vector
            for (int j = 1; j < COLUMNS; j++)
                c[i][p][j] = line[j - 1] / sum;
            sums[p] = sum;
            all += sum;
        }
        perRow[i] = all + sums[i % PLANES];
    }
}

static void routines(void) {
#pragma acc parallel loop gang
    for (int i = 0; i < ROWS; i++) {
        perRow[i] = spread(b[i], COLUMNS - i) + smoothPlanes(c[i], PLANES);
        countOnce(&counts[i]);
    }
#pragma acc parallel loop gang vector
    for (int i = 0; i < ROWS; i++)
        perRow[i] += spreadAlone(b[i], 10 + i);
}

static void atomicsAndArrays(int levels) {
    int weight = 0, visits = 0;
#pragma acc parallel loop gang reduction(+:weight) copy(visits)
    for (int i = 0; i < ROWS; i++) {
        int bins[BINS];
        double late[levels + 40 * i], large[7000];
#pragma acc atomic
        visits++;
        for (int k = 0; k < BINS; k++)
            bins[k] = 0;
#pragma acc loop vector
        for (int j = 0; j < levels; j++) {
            double own[1 + 5 * j];
            own[5 * j] = a[i][j];
            large[40 * j] = late[j + 40 * i] = own[5 * j] * 2;
        }
#pragma acc loop vector
        for (int j = 0; j < levels; j++) {
#pragma acc atomic
            bins[(i * j) % BINS]++;
        }
        for (int k = 0; k < BINS; k++)
            weight += k * bins[k];
        perRow[i] = late[levels - 1 + 40 * i] + large[40 * i];
    }
    printf("visits %d, weight %d\n", visits, weight);
}

static void oneGang(void) {
    double sum = 0;
#pragma acc parallel num_gangs(1) copy(sum)
    {
        double own = 0.5;
#pragma acc loop vector collapse(2) reduction(+:own)
        for (int i = 0; i < ROWS; i++)
            for (int j = 0; j < COLUMNS; j++)
                own += a[i][j];
        sum += own;
    }
    printf("sum %.10e\n", sum);
}

static void output(void) {
#pragma acc parallel loop gang
    for (int i = 0; i < 3; i++) {
        printf("gang %d:", i);
#pragma acc loop worker
        for (int p = 0; p < 6; p++) {
            printf(" [");
#pragma acc loop vector
            for (int j = 0; j < 70; j++)
                if ((i + j + p) % 23 == 0)
                    printf(" %d", j);
            printf(" ]");
        }
        putchar('\n');
    }
}

int main(void) {
    for (int i = 0; i < ROWS; i++) {
        starts[i + 1] = starts[i] + i * i % 41;
        for (int j = 0; j < COLUMNS; j++)
            a[i][j] = (i * j + 5 * j + i) % 19 / 4.0;
    }
    statementsBetweenLoops();
    show("between");
    sparseRows();
    show("sparse");
    workers();
    show("workers");
    routines();
    show("routines");
    atomicsAndArrays(COLUMNS);
    show("arrays");
    oneGang();
    output();
    return 0;
}
