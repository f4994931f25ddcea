// Half-precision gemm on NVIDIA's tensor cores by wgmma. Each four warps multiply 64
// rows of a TM×TK step by a TK×TN step, straight from local memory, while they copy
// later steps. Rows of A and B are aligned to VW elements; any size
// will do. The instructions marked //sm_90a come alive when the binary is patched.
{{template "tile macros" .}}
{{template "async copies" .}}
#define PENDING {{.Pending}}
// SETTLE keeps the compiler from moving a use of the sums across a wgmma fence or wait.
#define SETTLE UNROLL for (int e = 0; e < TN / 2; e++) asm volatile("" : "+f"(acc[e]) :: "memory")

// describe makes a matrix descriptor for the 128-byte swizzle: groups of 8 rows lie 1024
// bytes apart, and blocks of 64 lines, where lines are adjacent, TK rows apart.
INLINE ulong describe(uint address) { return upsample(1u << 30 | 1024 / 16, (uint)(TK * 128 / 16 << 16) | (address & 0x3ffff) / 16); }

INLINE void product(run* sums, __local char* room, const __global elem* a, long lda, const __global elem* b, long ldb,
                    int rows, int cols, int depth) {
  const uint base = ((uint)(ulong)room + 1023) & ~1023u, first_row = ITEM / 128 * 64;
  feed copies;
  start_feed(&copies, base, a, lda, b, ldb, rows, cols, depth, STAGES - 1 - PENDING);
  float acc[TN / 2];
  UNROLL for (int e = 0; e < TN / 2; e++) acc[e] = 0;
  SETTLE;
  uint stage = 0;
  _Pragma("nounroll") do {
    WAIT_COPIES(STAGES - 2 - PENDING);
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    barrier(CLK_LOCAL_MEM_FENCE);
    asm volatile("//sm_90a wgmma.fence.sync.aligned;" ::: "memory");
    UNROLL for (int d = 0; d < TK; d += 16)
      asm volatile("//sm_90a wgmma.mma_async.sync.aligned.m64n{{.WarpN}}k16.f32.f16.f16 {{.Operands 0 .Sums}}, "
                   "%{{.Sums}}, %{{.SecondDescriptor}}, 1, 1, 1, {{if .A.Deep}}0{{else}}1{{end}}, {{if .B.Deep}}0{{else}}1{{end}};"
                   : {{range $e := .Sums}}{{if $e}}, {{end}}"+f"(acc[{{$e}}]){{end}}
                   : "l"(describe(base + stage + first_row * 128 + {{if .A.Deep}}a_PLACE(0, d){{else}}a_PLACE(d, 0){{end}})),
                     "l"(describe(base + stage + a_BYTES + {{if .B.Deep}}b_PLACE(0, d){{else}}b_PLACE(d, 0){{end}})) : "memory");
    asm volatile("//sm_90a wgmma.commit_group.sync.aligned;" ::: "memory");
    feed_step(&copies);
    asm volatile("//sm_90a wgmma.wait_group.sync.aligned %0;" :: "n"(PENDING) : "memory");
    stage = NEXT_STAGE(stage);
  } while ((depth -= TK) > 0);
  asm volatile("//sm_90a wgmma.wait_group.sync.aligned 0;" ::: "memory");
  SETTLE;
  EACH_FRAGMENT EACH_OF_4 SUM(i, j, e) = acc[4 * j + e];
}
{{template "tile kernels" .}}
