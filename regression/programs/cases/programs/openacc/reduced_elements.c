// Lanes share an inner loop that reduces a private array, if constants name its elements.
// GCC's OpenACC loses these sums, so the answer is that of a build without it.
// flags: -fopenacc
// prints: 73 81 75
// prints: 117 81 64
// prints: 161 81 53
// prints: 205 81 42
// prints: 249 81 31
#include <stdio.h>

enum { N = 45 };

static double position[N][3], force[N][3];

int main(void) {
    for (int i = 0; i < N; i++)
        for (int c = 0; c < 3; c++)
            position[i][c] = (i * i + 3 * c) % 11;
#pragma acc parallel loop gang copyin(position) copyout(force)
    for (int i = 0; i < N; i++) {
        double sum[3] = {1, 2, 3};
#pragma acc loop vector reduction(+ : sum[0 : 3])
        for (int j = 0; j < i; j++) {
            sum[0] += position[j][0] - position[i][0];
            sum[2] += position[j][1];
            sum[2] -= position[j][2];
        }
#pragma acc loop vector reduction(+ : sum[0 : 3])
        for (int j = 0; j < N; j++)
            sum[j % 3] += position[j][1];
        for (int c = 0; c < 3; c++)
            force[i][c] = sum[c];
    }
    for (int i = 0; i < N; i += 11)
        printf("%g %g %g\n", force[i][0], force[i][1], force[i][2]);
    return 0;
}
