{{- define "tile macros"}}
{{- template "gemm.cl" .}}
#define TM {{.A.Lines}}
#define TN {{.B.Lines}}
#define TK {{.TileK}}
#define THREADS {{.Threads}}
#define ITEM ((uint)get_local_id(0))
// An item holds its part of C as runs of RUN adjacent elements.
#define RUN {{.Run}}
typedef {{.Arith.Real}}{{.RunSuffix}} run_vector;
typedef union { run_vector all; num at[RUN]; } run;
{{- end}}

{{- define "tile kernels"}}
// The family above has defined ROOM, the bytes of local memory that it needs; RUNS,
// RUN_ROW and RUN_COL, which place an item's runs in the tile; and product, which sums
// a tile of at most rows×cols over a depth.
#define PARAMS GEMM_PARAMS, __global num* partial, long partial_at, uint band, uint whole, uint rest, uint span, uint share
{{- if and .PTX .Arith.Half}}
INLINE void store_run(float2 v, __global {{.Arith.Type.OpenCL}}* p) {
  uint both;
  asm("cvt.rn.{{.Arith.Type.PTX}}x2.f32 %0, %1, %2;" : "=r"(both) : "f"(v.y), "f"(v.x));
  *(__global uint*)p = both;
}
{{- else if .Arith.Half}}
#define store_run(v, p) vstore_{{.Arith.Type.Codec}}{{.RunSuffix}}(v, 0, p)
{{- else}}
#define store_run(v, p) (*(__global run_vector*)(p) = (v))
{{- end}}
#define load_run(p) {{if .Arith.Half}}vload_{{.Arith.Type.Codec}}{{.RunSuffix}}(0, p){{else}}(*(const __global run_vector*)(p)){{end}}

typedef struct { int matrix, row, col; } place;

// place_of numbers tiles column by column within each band of tile rows.
INLINE place place_of(uint tile, int m, int n, uint band) {
  const uint down = CEIL_DIV(m, TM), across = CEIL_DIV(n, TN), within = tile % (down * across);
  const uint top = within / (band * across) * band, rows = min(band, down - top), t = within - top * across;
  const place at = {tile / (down * across), (top + t % rows) * TM, t / rows * TN};
  return at;
}

// write_tile updates the tile of C at c. It loads a group of old values before it stores
// any, so that the loads overlap.
INLINE void write_tile(run* sums, num alpha, num beta, __global elem* c, long ldc, place at, int m, int n, bool aligned) {
#define EACH_GROUP UNROLL for (int first = 0; first < RUNS; first += 8)
#define EACH_RUN UNROLL for (int r = first; r < (RUNS < 8 ? RUNS : first + 8); r++)
#define EACH_NUM UNROLL for (int e = 0; e < RUN; e++)
#define RUN_AT (c + (RUN_ROW(r) * ldc + RUN_COL(r)))
#define INSIDE (RUN_ROW(r) < m - at.row && RUN_COL(r) + e < n - at.col && TOUCHED(at.row + RUN_ROW(r), at.col + RUN_COL(r) + e))
  EACH_GROUP EACH_RUN EACH_NUM sums[r].at[e] = mul(alpha, sums[r].at[e]);
  if (aligned && TM <= m - at.row && TN <= n - at.col && ALL_TOUCHED(at.row, at.col, TM, TN)) EACH_GROUP {
    if (!IS_ZERO(beta)) EACH_RUN {
      run old;
      old.all = load_run(RUN_AT);
      EACH_NUM sums[r].at[e] = add_scaled(beta, old.at[e], sums[r].at[e]);
    }
    EACH_RUN store_run(sums[r].all, RUN_AT);
  } else EACH_GROUP {
    if (!IS_ZERO(beta)) EACH_RUN EACH_NUM if (INSIDE) sums[r].at[e] = add_scaled(beta, LOAD(RUN_AT + e), sums[r].at[e]);
    EACH_RUN EACH_NUM if (INSIDE) STORE(sums[r].at[e], RUN_AT + e);
  }
}

// The first `whole` work-groups take a tile each. The others take `share` steps each of
// the `rest` of the tiles, which lie `span` steps apart, and leave partial sums.
__kernel {{if not .Capped}}GROUP_SIZE(THREADS) {{end}}void gemm(PARAMS, int aligned_runs) {
  __local uint4 room[ROOM / 16] __attribute__((aligned(128)));
  const uint group = get_group_id(0), steps = CEIL_DIV(k, TK);
  uint tile = group, step = 0, left = steps;
  if (group >= whole) {
    const uint begin = (group - whole) * share;
    tile = whole + begin / span, step = begin % span, left = min(share, rest * span - begin);
  }
  {{if .Stream}}for (;; tile++, step = 0) {{end}}{
    const place at = place_of(tile, m, n, band);
    const int top = step * TK, count = min(left, steps - step);
    run sums[RUNS];
    // PoCL miscompiles a return before a barrier, so portable kernels sum to a depth of 0 instead.
    const int depth = ANY_TOUCHED(at.row, at.col, TM, TN) ? min(k - top, count * TK) : 0;
    {{- if and .PTX (or .Triangle.Upper .Triangle.Lower)}}
    if (depth == 0) return;
    {{- end}}
    product(sums, (__local char*)room, a + (a_at + at.matrix * a_step + A_AT(at.row, top)), lda,
            b + (b_at + at.matrix * b_step + B_AT(at.col, top)), ldb, m - at.row, n - at.col, depth);
    if (group < whole) {
      write_tile(sums, alpha, beta, c + (c_at + at.matrix * c_step + at.row * ldc + at.col), ldc, at, m, n, aligned_runs);
    } else {
      __global num* slot = partial + (partial_at + (long)(group - whole + tile - whole) * (TM * TN));
      EACH_GROUP EACH_RUN *(__global run_vector*)(slot + (RUN_ROW(r) * TN + RUN_COL(r))) = sums[r].all;
    }
    {{- if .Stream}}
    left -= count;
    if (left == 0) break;
    barrier(CLK_LOCAL_MEM_FENCE);
    {{- end}}
  }
}

// gather adds up the partial sums of the shared tiles in a fixed order, and updates C.
// `lanes` items share each element's parts.
__kernel void gather(PARAMS, uint lanes) {
#define EACH {{.GatherEach}}
  __local num lane_sums[EACH][256];
  const uint across = get_local_size(0) / lanes, lane = ITEM / across, groups = TM * TN / (across * EACH);
  const uint tile = (uint)get_group_id(0) / groups, first = (uint)get_group_id(0) % groups * across * EACH + ITEM % across;
  const uint last_sharer = ((tile + 1) * span - 1) / share;
  num sums[EACH];
  UNROLL for (int e = 0; e < EACH; e++) sums[e] = (num)(0);
  _Pragma("unroll 4") for (uint sharer = tile * span / share + lane; sharer <= last_sharer; sharer += lanes) {
    const __global num* slot = partial + (partial_at + (long)(sharer + tile) * (TM * TN) + first);
    UNROLL for (int e = 0; e < EACH; e++) sums[e] += slot[e * across];
  }
  if (lane > 0) UNROLL for (int e = 0; e < EACH; e++) lane_sums[e][ITEM] = sums[e];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lane > 0) return;
  for (uint other = 1; other < lanes; other++)
    UNROLL for (int e = 0; e < EACH; e++) sums[e] += lane_sums[e][ITEM + other * across];
  const place at = place_of(whole + tile, m, n, band);
  UNROLL for (int e = 0; e < EACH; e++) {
    const int row = at.row + (first + e * across) / TN, col = at.col + (first + e * across) % TN;
    if (row < m && col < n) update(c + (c_at + at.matrix * c_step + row * ldc + col), alpha, sums[e], beta);
  }
}
{{- end}}
