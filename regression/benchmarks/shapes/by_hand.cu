// The shapes in hand-written CUDA, with the same arithmetic. Each n must be a multiple of 512.
#include "shapes.h"

#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

void check(cudaError_t status) {
    if (status != cudaSuccess) {
        std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
        std::exit(1);
    }
}

template <class T>
class DeviceArray {
public:
    DeviceArray(const T* host, size_t count) : bytes_(count * sizeof(T)) {
        check(cudaMalloc(&data_, bytes_));
        check(cudaMemcpy(data_, host, bytes_, cudaMemcpyHostToDevice));
    }
    DeviceArray(const DeviceArray&) = delete;
    ~DeviceArray() { cudaFree(data_); }

    operator T*() const { return data_; }
    [[maybe_unused]] void fetch(T* host) const { check(cudaMemcpy(host, data_, bytes_, cudaMemcpyDeviceToHost)); }

private:
    T* data_ = nullptr;
    size_t bytes_;
};

template <class Launch>
void repeat(Launch launch) {
    while (again()) {
        launch();
        check(cudaGetLastError());
    }
}

size_t square(int n) {
    return size_t(n) * n;
}

std::vector<double*> rowsOf(double* array, int rows, int length) {
    std::vector<double*> pointers;
    for (int i = 0; i < rows; i++)
        pointers.push_back(array + size_t(i) * length);
    return pointers;
}

__device__ int globalThread() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

template <int lanes>
__device__ double sumOverLanes(double value) {
    for (int distance = lanes / 2; distance > 0; distance /= 2)
        value += __shfl_down_sync(~0u, value, distance, lanes);
    return value;
}

__global__ void triadKernel(const double2* __restrict__ a, const double2* __restrict__ b, double2* out) {
    const int i = globalThread();
    const double2 x = a[i], y = b[i];
    out[i] = {x.x + 3 * y.x, x.y + 3 * y.y};
}

// A warp for each row.
__global__ void matrixVectorKernel(int pairs, const double2* __restrict__ a, const double2* __restrict__ x, double* y) {
    const int row = globalThread() / 32, lane = threadIdx.x % 32;
    a += size_t(row) * pairs;
    double sum = 0;
#pragma unroll 4
    for (int j = lane; j < pairs; j += 32)
        sum += a[j].x * x[j].x + a[j].y * x[j].y;
    sum = sumOverLanes<32>(sum);
    if (lane == 0)
        y[row] = sum;
}

// Eight lanes for each row.
__global__ void sparseKernel(const int* __restrict__ start, const int* __restrict__ column,
                             const double* __restrict__ value, const double* __restrict__ x, double* y) {
    const int row = globalThread() / 8, lane = threadIdx.x % 8;
    double sum = 0;
    for (int k = start[row] + lane; k < start[row + 1]; k += 8)
        sum += value[k] * x[column[k]];
    sum = sumOverLanes<8>(sum);
    if (lane == 0)
        y[row] = sum;
}

// A block of 16x16 threads computes 64x64 elements, from tiles in shared memory.
__global__ void matrixProductKernel(int n, const double* __restrict__ a, const double* __restrict__ b, double* c) {
    __shared__ double left[64][17], right[16][64];
    const int x = threadIdx.x, y = threadIdx.y;
    const size_t row = blockIdx.y * 64 + y, column = blockIdx.x * 64 + x;
    double sum[4][4] = {};
    for (int first = 0; first < n; first += 16) {
        for (int part = 0; part < 64; part += 16) {
            left[y + part][x] = a[(row + part) * n + first + x];
            right[y][x + part] = b[size_t(first + y) * n + column + part];
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < 16; k++)
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < 4; j++)
                    sum[i][j] += left[y + 16 * i][k] * right[k][x + 16 * j];
        __syncthreads();
    }
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            c[(row + 16 * i) * n + column + 16 * j] = sum[i][j];
}

__global__ void transpositionKernel(size_t n, const double* __restrict__ a, double* b) {
    __shared__ double tile[32][33];
    const int x = threadIdx.x, row = blockIdx.y * 32, column = blockIdx.x * 32;
    for (int part = 0; part < 32; part += 8)
        tile[threadIdx.y + part][x] = a[(row + threadIdx.y + part) * n + column + x];
    __syncthreads();
    for (int part = 0; part < 32; part += 8)
        b[(column + threadIdx.y + part) * n + row + x] = tile[x][threadIdx.y + part];
}

__global__ void histogramKernel(int quads, const int4* __restrict__ key, int* count) {
    __shared__ int own[BINS];
    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x)
        own[bin] = 0;
    __syncthreads();
    for (int i = globalThread(); i < quads; i += gridDim.x * blockDim.x) {
        const int4 keys = key[i];
        atomicAdd(&own[keys.x], 1);
        atomicAdd(&own[keys.y], 1);
        atomicAdd(&own[keys.z], 1);
        atomicAdd(&own[keys.w], 1);
    }
    __syncthreads();
    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x)
        atomicAdd(&count[bin], own[bin]);
}

struct alignas(16) Body {
    double x, y, z, mass;
};

__global__ void allPairsKernel(int n, const Body* __restrict__ body, double3* force) {
    __shared__ Body tile[128];
    const Body self = body[globalThread()];
    double3 sum = {0, 0, 0};
    for (int first = 0; first < n; first += 128) {
        tile[threadIdx.x] = body[first + threadIdx.x];
        __syncthreads();
#pragma unroll 4
        for (const Body& other : tile) {
            const double dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
            const double inverse = 1 / sqrt(dx * dx + dy * dy + dz * dz + 0.01);
            const double pull = other.mass * inverse * inverse * inverse;
            sum = {sum.x + dx * pull, sum.y + dy * pull, sum.z + dz * pull};
        }
        __syncthreads();
    }
    force[globalThread()] = sum;
}

__global__ void columnsKernel(size_t n, const double* __restrict__ diagonal, const double* __restrict__ side,
                              double* x) {
    const int i = globalThread();
    double c[LEVELS], d[LEVELS];
    c[0] = 1 / (3 + diagonal[i]);
    d[0] = side[i] * c[0];
#pragma unroll
    for (int k = 1; k < LEVELS; k++) {
        c[k] = 1 / (3 + diagonal[k * n + i] - c[k - 1]);
        d[k] = (side[k * n + i] + d[k - 1]) * c[k];
    }
    double above = 0;
#pragma unroll
    for (int k = LEVELS - 1; k >= 0; k--)
        x[k * n + i] = above = d[k] + c[k] * above;
}

// Each thread takes four rows, and loads all that they need before it stores.
__global__ void rowsKernel(int n, const double* const* __restrict__ a, double* const* __restrict__ b) {
    const int first = 1 + 4 * blockIdx.y, j = 1 + globalThread();
    if (j >= n - 1)
        return;
    double results[4];
    for (int k = 0; k < 4; k++) {
        const int i = min(first + k, n - 2);
        results[k] = (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1] + a[i][j]) * 0.2;
    }
    for (int k = 0; k < 4 && first + k < n - 1; k++)
        b[first + k][j] = results[k];
}

__global__ void blocksKernel(double* const* __restrict__ block) {
    double2& u = reinterpret_cast<double2*>(block[blockIdx.y])[globalThread()];
    u = {0.99 * u.x + 0.01, 0.99 * u.y + 0.01};
}

template <class Wide, class T>
Wide* as(const DeviceArray<T>& array) {
    return reinterpret_cast<Wide*>(static_cast<T*>(array));
}

} // namespace

void triad(int n, double* a, double* b, int*, double* out) {
    const DeviceArray x(a, n), y(b, n), z(out, n);
    repeat([&] { triadKernel<<<n / 512, 256>>>(as<double2>(x), as<double2>(y), as<double2>(z)); });
    z.fetch(out);
}

void matrix_vector(int n, double* a, double* b, int*, double* out) {
    const DeviceArray matrix(a, square(n)), x(b, n), y(out, n);
    repeat([&] { matrixVectorKernel<<<n / 4, 128>>>(n / 2, as<double2>(matrix), as<double2>(x), y); });
    y.fetch(out);
}

void sparse(int n, double* a, double* b, int* index, double* out) {
    const DeviceArray start(index, n + 1), column(index + n + 1, index[n]);
    const DeviceArray value(a, index[n]), x(b, n), y(out, n);
    repeat([&] { sparseKernel<<<n / 32, 256>>>(start, column, value, x, y); });
    y.fetch(out);
}

void matrix_product(int n, double* a, double* b, int*, double* out) {
    const DeviceArray left(a, square(n)), right(b, square(n)), c(out, square(n));
    repeat([&] { matrixProductKernel<<<dim3(n / 64, n / 64), dim3(16, 16)>>>(n, left, right, c); });
    c.fetch(out);
}

void transposition(int n, double* a, double*, int*, double* out) {
    const DeviceArray from(a, square(n)), to(out, square(n));
    repeat([&] { transpositionKernel<<<dim3(n / 32, n / 32), dim3(32, 8)>>>(n, from, to); });
    to.fetch(out);
}

void histogram(int n, double*, double*, int* index, double* out) {
    int counts[BINS] = {};
    const DeviceArray key(index, n), count(counts, BINS);
    repeat([&] { histogramKernel<<<1024, 512>>>(n / 4, as<int4>(key), count); });
    count.fetch(counts);
    for (int bin = 0; bin < BINS; bin++)
        out[bin] = counts[bin];
}

void all_pairs(int n, double* a, double*, int*, double* out) {
    const DeviceArray body(a, 4 * n), force(out, 3 * n);
    repeat([&] { allPairsKernel<<<n / 128, 128>>>(n, as<Body>(body), as<double3>(force)); });
    force.fetch(out);
}

void columns(int n, double* a, double* b, int*, double* out) {
    const DeviceArray diagonal(a, LEVELS * n), side(b, LEVELS * n), x(out, LEVELS * n);
    repeat([&] { columnsKernel<<<n / 128, 128>>>(n, diagonal, side, x); });
    x.fetch(out);
}

void rows(int n, double* a, double*, int*, double* out) {
    const DeviceArray from(a, square(n)), to(out, square(n));
    const DeviceArray fromRows(rowsOf(from, n, n).data(), n), toRows(rowsOf(to, n, n).data(), n);
    repeat([&] { rowsKernel<<<dim3(n / 128, n / 4), 128>>>(n, fromRows, toRows); });
    to.fetch(out);
}

void blocks(int n, double* a, double*, int*, double* out) {
    const DeviceArray u(a, BLOCKS * n);
    const DeviceArray block(rowsOf(u, BLOCKS, n).data(), BLOCKS);
    repeat([&] { blocksKernel<<<dim3(n / 512, BLOCKS), 256>>>(block); });
    u.fetch(out);
}
