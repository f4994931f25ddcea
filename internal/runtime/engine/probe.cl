// The kernels that find out what a GPU can do beyond what its driver reports. Each
// section is built by itself, with its macro defined.

#ifdef PROBE_GROUPS
// Writes the size of its work-group.
__kernel void group_size(__global uint* out) { out[get_global_id(0)] = get_local_size(0); }
#endif

#ifdef PROBE_LOCAL_WORDS
// Reverses an array through that many words of local memory, which it fills by inline PTX.
__kernel void reverse(__global uint* data) {
  __local uint words[PROBE_LOCAL_WORDS];
  ulong base;
  asm("mov.u64 %0, %1;" : "=l"(base) : "l"((ulong)words));
  for (uint i = get_local_id(0); i < PROBE_LOCAL_WORDS; i += get_local_size(0))
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" :: "r"((uint)base + 4 * i), "l"(data + i) : "memory");
  asm volatile("cp.async.wait_all;" ::: "memory");
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  for (uint i = get_local_id(0); i < PROBE_LOCAL_WORDS; i += get_local_size(0))
    data[i] = words[PROBE_LOCAL_WORDS - 1 - i];
}
#endif

#ifdef PROBE_RATES
// Each kernel multiplies ones and adds them to CHAINS × 4 independent sums, `steps` times.
// A work-item's total is thus the number of multiply-adds that it did. `one` is an
// argument so that the compiler cannot fold them.
#define CHAINS 8

#define RATE_KERNEL(name, real, step)                              \
  __kernel void name(__global uint* out, uint steps, float one) { \
    real sums[CHAINS][4];                                          \
    _Pragma("unroll") for (int i = 0; i < CHAINS * 4; i++) sums[i / 4][i % 4] = i * one; \
    _Pragma("unroll 4") for (uint s = 0; s < steps; s++)           \
      _Pragma("unroll") for (int i = 0; i < CHAINS; i++) step(sums[i], one); \
    real total = 0;                                                \
    _Pragma("unroll") for (int i = 0; i < CHAINS * 4; i++) total += sums[i / 4][i % 4] - i * one; \
    out[get_global_id(0)] = total;                                 \
  }

#define INLINE __attribute__((always_inline)) inline

INLINE void step_f32(float* c, float one) {
#pragma unroll
  for (int i = 0; i < 4; i++) c[i] = fma(c[i], one, one);
}
RATE_KERNEL(rate_f32, float, step_f32)

INLINE void step_tf32(float* c, float one) {
  asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3}, {%4,%4,%4,%4}, {%4,%4}, {%0,%1,%2,%3};"
               : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3]) : "r"(as_uint(one)));
}
RATE_KERNEL(rate_tf32, float, step_tf32)

INLINE void step_f16(float* c, float one) {
  const uint two_ones = 0x3c003c00;
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%4,%4,%4}, {%4,%4}, {%0,%1,%2,%3};"
               : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3]) : "r"(two_ones));
}
RATE_KERNEL(rate_f16, float, step_f16)

// The gemm kernels use this shape of f64 product, which came with sm_90.
#if PROBE_RATES >= 90
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
INLINE void step_f64(double* c, float one) {
  asm volatile("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%4,%4,%4}, {%4,%4}, {%0,%1,%2,%3};"
               : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3]) : "d"((double)one));
}
RATE_KERNEL(rate_f64, double, step_f64)
#endif
#endif
