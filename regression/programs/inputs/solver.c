// A right solver, which variables of the environment bend. Each names the step at which it acts.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 24 };

static double u[N][N], next[N][N], source[N][N];
static int spare[4];

static double setting(const char* name, double usual) {
    return getenv(name) != NULL ? atof(getenv(name)) : usual;
}

int main(void) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            u[i][j] = 100 + i * j % 7;

    double change = 0;
    for (int step = 1; step <= setting("STEPS", 6); step++) {
        if (step == setting("LOSE_ACTUAL", 0))
            source[3][5] += 1;
        if (step == setting("HEAT", 0)) {
            for (int j = 4; j <= 7; j++)
                source[9][j] += setting("BY", 1);
#pragma dvm actual(source[9][4:7])
        }
        change = 0;
#pragma dvm region in(u, source) out(next[1:N - 2][1:N - 2])
        {
#pragma dvm parallel([i][j]) reduction(max(change))
            for (int i = 1; i < N - 1; i++)
                for (int j = 1; j < N - 1; j++) {
                    next[i][j] = (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]) / 4 + source[i][j];
                    change = fmax(change, fabs(next[i][j] - u[i][j]));
                }
        }
#pragma dvm region in(next[1:N - 2][1:N - 2]) out(u[1:N - 2][1:N - 2])
        {
#pragma dvm parallel([i][j])
            for (int i = 1; i < N - 1; i++)
                for (int j = 1; j < N - 1; j++)
                    u[i][j] = next[i][j];
        }
        if (step == setting("PEEK", 0))
            printf("unfetched %.9f\n", u[5][5]);
        if (step == setting("SPARE", 0)) {
#pragma dvm region out(spare)
            {
#pragma dvm parallel(1)
                for (int i = 0; i < 4; i++)
                    spare[i] = i;
            }
        }
        if (step == setting("WAIT", 0)) {
            puts("waiting");
            fflush(stdout);
            getchar();
        }
    }

#pragma dvm get_actual(u)
    printf("%.9f %.9f %.9f\n", u[3][5], u[9][5], change);
    return (int)setting("STATUS", 0);
}
