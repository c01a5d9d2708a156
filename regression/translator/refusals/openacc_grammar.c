// Directives that do not follow the grammar of OpenACC.
// flags: -fopenacc
void malformed(void)
{
// error: unknown directive 'paralel'; did you mean 'parallel'?
#pragma acc paralel loop
// error: unknown directive 'compare'; expected one of: parallel, serial, kernels, loop, atomic, data, host_data, enter, exit, update, declare, wait, init, shutdown, set, routine, cache
#pragma acc compare(a)
// error: expected 'data' before 'copyin'
#pragma acc enter copyin(a)
// error: unknown clause 'copyinn'; did you mean 'copyin'?
#pragma acc data copyinn(a)
// error: 'enter data' cannot have the clause 'copyout'
#pragma acc enter data copyout(a)
// error: 'kernels' cannot have the clause 'firstprivate'
#pragma acc kernels firstprivate(a)
// error: 'update' needs self, host or device
#pragma acc update async(1)
// error: 'set' needs default_async, device_num or device_type
#pragma acc set if(1)
// error: 'parallel' can have only one 'async'
#pragma acc parallel async(1) async(2)
// error: 'gang' contradicts 'seq'
#pragma acc loop seq gang
// error: 'auto' contradicts 'independent'
#pragma acc loop independent auto
// error: a routine has only one of gang, worker, vector and seq
#pragma acc routine gang vector
// error: expected one of + * max min & | ^ && || before 'sum'
#pragma acc loop reduction(sum:s)
// error: 'copy' cannot have the modifier 'always'
#pragma acc data copy(always: a)
// error: a member of a section cannot be listed; list the member of one element
#pragma acc data copy(s[0:n].p[0:n])
// error: unknown default 'shared'; expected one of: present, none
#pragma acc parallel default(shared)
// error: 'copy' cannot follow device_type; put it first
#pragma acc parallel device_type(nvidia) copy(a)
// error: the dimension of a gang must be written as 1, 2 or 3
#pragma acc loop gang(dim:4)
// error: 'atomic' has only one of read, write, update and capture
#pragma acc atomic read write
// error: expected ']' before ':'
#pragma acc update self(a[0:n:2])
}
