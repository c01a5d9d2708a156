// The outline of OpenACC's directives in C.
// flags: -fopenacc
#define N (4 * 16)
double fixed[N];
#pragma acc declare create(fixed)
struct mesh { double *x; };
void send(double *);

void step(int n, int first, double *u, struct mesh *m) {
    double sum = 0, work[4];
#pragma acc enter data copyin(m[0:1], m->x[:n])
#pragma acc data copy(u[0:N]) if(n > 0)
    for (int pass = 0; pass < 2; pass++) {
#pragma acc parallel loop default(present) private(work) reduction(+:sum) async(first)
        for (int i = 0; i < n; i++) {
            work[0] = u[i];
            sum += work[0];
#pragma acc atomic update
            fixed[0] += 1;
        }
#pragma acc wait
#pragma acc update self(u[first:n - 2]) device(fixed[3])
#pragma acc host_data use_device(u)
        { send(u); }
    }
#pragma acc exit data delete(m->x[:n], m[0:1])
}
