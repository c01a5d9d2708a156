// C's initialisers in a body: designators out of order, braces left out, narrowing, strings and compound literals.
#include <stdio.h>

enum { N = 12 };

struct Box {
    int corner[2];
    float weight;
    char name[4];
};

static int result[N][6];

static int dot(const int *a, const int *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static int area(const struct Box *box)
{
    return box->corner[0] * box->corner[1];
}

int main(void)
{
#pragma dvm region out(result)
    {
#pragma dvm parallel(1)
        for (int i = 0; i < N; i++) {
            int sparse[] = {[4] = i, 9, [1] = 2.75 * i};
            int rows[3][2] = {1, i, 3};
            struct Box named = {.name = "abcd", .corner[1] = i, .weight = i};
            struct Box boxes[2] = {i, 2, 0.5, "x", [1].corner = {5, i}};
            char word[] = "dv\"m\\\n";

            result[i][0] = sparse[i % 6] + (int)(sizeof sparse / sizeof *sparse);
            result[i][1] = rows[i % 3][i % 2];
            result[i][2] = named.name[i % 4] + named.corner[i % 2] + (int)named.weight;
            result[i][3] = area(&boxes[i % 2]) + boxes[i % 2].name[0];
            result[i][4] = word[i % sizeof word] + "0123456789abcdef"[i];
            result[i][5] = dot((int[]){i, 2, 3}, (const int[3]){4, i}) + area(&(struct Box){.corner = {i, 7}});
        }
    }
#pragma dvm get_actual(result)
    for (int i = 0; i < N; i++)
        for (int k = 0; k < 6; k++)
            printf("%d%c", result[i][k], k < 5 ? ' ' : '\n');
    return 0;
}
