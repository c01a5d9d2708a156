// Complex functions, type-generic calls of <tgmath.h>, and arithmetic that mixes complex, real and integer operands.
// tolerance: 1e-5
#include <stdio.h>
#include <tgmath.h>

enum { N = 10 };

static double complex wide[N][4];
static float complex narrow[N];

int main(void)
{
    double complex product = 1;
#pragma dvm region out(wide, narrow)
    {
#pragma dvm parallel(1) reduction(product(product))
        for (int i = 0; i < N; i++) {
            const double complex z = CMPLX(0.3 * i - 1.4, 0.7 - 0.15 * i);
            wide[i][0] = cexp(z) + clog(z) + csqrt(z) + cpow(z, 2 - I);
            wide[i][1] = csin(z) * ccos(z) - ctan(z) + csinh(z) / ccosh(z) + ctanh(z);
            wide[i][2] = conj(z) * carg(z) + cabs(z) * I + creal(z) / cimag(z);
            wide[i][3] = sqrt(z) + sqrt(i) + fabs(z) + pow(2.0f, i % 3);
            narrow[i] = z;
            narrow[i] *= 2;
            narrow[i] += i / z + cexpf(I * i);
            product *= z;
        }
    }

#pragma dvm get_actual(wide, narrow)
    for (int i = 0; i < N; i++) {
        for (int k = 0; k < 4; k++)
            printf("%.10e %.10e\n", creal(wide[i][k]), cimag(wide[i][k]));
        printf("%.6e %.6e\n", crealf(narrow[i]), cimagf(narrow[i]));
    }
    printf("%.10e %.10e\n", creal(product), cimag(product));
    return 0;
}
