// Kernels that find a device's limits. V is the vector type that suits it.
#ifdef FP64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#pragma OPENCL FP_CONTRACT ON

#define UNROLL _Pragma("unroll")

// No sum is negative, but the compiler cannot know that and drop the work.
static inline void keep(__global V *x, V sum) {
    if (any(sum < 0)) x[0] = sum;
}

// In load and update, work-item g takes the vectors g * first + i * step, for i below
// count, from each quarter of the buffer.
__kernel void load(__global V *x, uint first, uint step, uint count) {
    const size_t quarter = get_global_size(0) * count;
    V sum = 0;
    for (size_t i = 0, at = get_global_id(0) * first; i < count; i++, at += step)
        sum += (x[at] + x[at + quarter]) + (x[at + 2 * quarter] + x[at + 3 * quarter]);
    keep(x, sum);
}

__kernel void update(__global V *x, uint first, uint step, uint count) {
    const size_t quarter = get_global_size(0) * count;
    for (size_t i = 0, at = get_global_id(0) * first; i < count; i++, at += step) {
        const V a = x[at], b = x[at + quarter], c = x[at + 2 * quarter], d = x[at + 3 * quarter];
        x[at] = a + 1, x[at + quarter] = b + 1, x[at + 2 * quarter] = c + 1, x[at + 3 * quarter] = d + 1;
    }
}

// Independent chains hide the latency of a multiply-add. Each pass takes STEPS steps of each.
enum { CHAINS = 12, STEPS = 8 };

__kernel void multiply(__global V *x, uint passes, float ratio) {
    const V factor = ratio, seed = fabs(x[get_global_id(0)]);
    V chain[CHAINS], sum = 0;
    UNROLL for (int n = 0; n < CHAINS; n++) chain[n] = seed + n;
    for (uint i = 0; i < passes; i++)
        UNROLL for (int s = 0; s < STEPS; s++)
            UNROLL for (int n = 0; n < CHAINS; n++) chain[n] = chain[n] * factor + factor;
    UNROLL for (int n = 0; n < CHAINS; n++) sum += chain[n];
    keep(x, sum);
}

#ifdef TENSOR
// Each pass takes 8 products of 16x8x8 on a warp's tensor cores.
__kernel void tensor(__global double *x, uint passes, float ratio) {
    const double factor = ratio, seed = fabs(x[get_global_id(0)]);
    double c[8][4], sum = 0;
#pragma unroll
    for (int n = 0; n < 32; n++) c[n / 4][n % 4] = seed + n;
    for (uint i = 0; i < passes; i++) {
#pragma unroll
        for (int n = 0; n < 8; n++)
            asm volatile("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
                         : "+d"(c[n][0]), "+d"(c[n][1]), "+d"(c[n][2]), "+d"(c[n][3])
                         : "d"(factor), "d"(seed), "d"(factor), "d"(seed), "d"(seed), "d"(factor));
    }
#pragma unroll
    for (int n = 0; n < 32; n++) sum += c[n / 4][n % 4];
    if (sum < 0) x[0] = sum;
}
#endif
