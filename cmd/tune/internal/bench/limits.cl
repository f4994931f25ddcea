// Kernels that find a device's limits. V is the vector type that suits it.
#ifdef FP64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#pragma OPENCL FP_CONTRACT ON

// Work-item g takes the vectors g * first + i * step, for i below count, from each
// quarter of the buffer.
#define EACH_VECTOR \
    const size_t quarter = get_global_size(0) * count; \
    for (size_t i = 0, at = get_global_id(0) * first; i < count; i++, at += step)

// No sum is negative, but the compiler cannot know that and drop the work.
#define KEEP(sum) if (any(sum < 0)) x[0] = sum

__kernel void load(__global V *x, uint first, uint step, uint count) {
    V sum = 0;
    EACH_VECTOR sum += (x[at] + x[at + quarter]) + (x[at + 2 * quarter] + x[at + 3 * quarter]);
    KEEP(sum);
}

__kernel void update(__global V *x, uint first, uint step, uint count) {
    EACH_VECTOR {
        const V a = x[at], b = x[at + quarter], c = x[at + 2 * quarter], d = x[at + 3 * quarter];
        x[at] = a + 1, x[at + quarter] = b + 1, x[at + 2 * quarter] = c + 1, x[at + 3 * quarter] = d + 1;
    }
}

// Twelve independent chains hide the latency of a multiply-add.
#define CHAINS(F) F(0) F(1) F(2) F(3) F(4) F(5) F(6) F(7) F(8) F(9) F(10) F(11)
#define START(n) V a##n = seed + n;
#define STEP(n) a##n = a##n * factor + factor;
#define TWICE(S) S S
#define ADD(n) sum += a##n;

// Each pass takes 8 steps of each chain.
__kernel void multiply(__global V *x, uint passes, float ratio) {
    const V factor = ratio, seed = fabs(x[get_global_id(0)]);
    CHAINS(START)
    for (uint i = 0; i < passes; i++) {
        TWICE(TWICE(TWICE(CHAINS(STEP))))
    }
    V sum = 0;
    CHAINS(ADD)
    KEEP(sum);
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
