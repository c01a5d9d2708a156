// An assignment to an element may read a renewed shadow, and what its owners hold, through a function too.
// ranks: 1 3
#include <stdio.h>

#define N 12
#define LARGER(x, y) ({ __typeof__(x) x_ = (x), y_ = (y); x_ > y_ ? x_ : y_; })

#pragma dvm array distribute[block]
double a[N];
#pragma dvm array align([i] with a[i])
double b[N];
char marks[sizeof a / sizeof a[0]];
int calls;

static double twice(int i) { return 2 * b[i]; }
static double counted(void) { return ++calls > 0; }

int main(void) {
    double most = 0;
#pragma dvm region
    {
#pragma dvm parallel([i] on b[i])
        for (int i = 0; i < N; i++)
            b[i] = i * i;
#pragma dvm parallel([i] on b[i]) shadow_renew(b) reduction(max(most))
        for (int i = 1; i < N; i++)
            most = LARGER(b[i - 1], most);
    }
#pragma dvm get_actual(b)
    for (int i = 1; i < N; i++)
        a[i] = twice(i);
    a[0] = counted();
    double sum = 0;
#pragma dvm parallel([i] on b[i]) shadow_renew(b)
    for (int i = 0; i < N; i++) {
    }
    for (int i = 1; i < N; i++)
        a[i] += b[i - 1];
#pragma dvm parallel([i] on a[i]) reduction(sum(sum))
    for (int i = 0; i < N; i++)
        sum += a[i] * (i + 1);
    printf("%g %g %zu\n", most, sum, sizeof marks);
}
