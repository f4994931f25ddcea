{{- define "scaling"}}
// A row of op(A), or a column of op(B), is scaled by the power of two that takes its largest magnitude
// to [2¹⁴, 2¹⁵), near the top of f16's range. scale_exponent takes the bits of that magnitude.
INLINE int scale_exponent(uint largest) {
  const int of_normal = (int)(largest >> 23) - 127, of_subnormal = 31 - (int)clz(largest) - 149;
  return 14 - (largest >> 23 ? of_normal : of_subnormal);
}

// times_power_of_two takes two steps, since 2^exponent may be outside f32's range.
INLINE float times_power_of_two(float v, int exponent) {
  const int whole = clamp(exponent, -252, 254), first = whole / 2;
  return v * as_float((first + 127) << 23) * as_float((whole - first + 127) << 23);
}
{{- end}}

{{- define "block parameters" -}}
{{range $i, $x := .Names}}{{if $i}},{{end}}
    uint {{$x}}_groups, int {{$x}}_rows, int {{$x}}_cols, uint {{$x}}_k_major, uint {{$x}}_aligned,
    const __global float* {{$x}}, long {{$x}}_offset, long ld{{$x}}, long {{$x}}_stride, long {{$x}}_first_maximum
{{- end}},
    __global uint* maxima, long maxima_offset, long maxima_stride, __global uint* nonfinite, long nonfinite_offset
{{- end}}

{{- define "own patch" -}}
const bool of_a = get_group_id(0) < a_groups;
  const patch p = of_a
{{- range $i, $x := .Names}}
      {{if $i}}:{{else}}?{{end}} own_patch(get_group_id(0){{if $i}} - a_groups{{end}}, {{$x}}_rows, {{$x}}_cols, {{$x}}_k_major, {{$x}}_aligned, {{$x}} + {{$x}}_offset, ld{{$x}}, {{$x}}_stride,
                  maxima + maxima_offset + {{$x}}_first_maximum, maxima_stride)
{{- end}};
{{- end -}}

// The passes that turn f32 operands into scaled pairs of f16, high + low, for a gemm of three products.
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")
{{template "scaling"}}

// A work-group takes a block of GROUP_ROWS × GROUP_COLS of a matrix as it is stored. A work-item's
// patch is 4 adjacent columns of every ROW_STEP-th row of that.
enum { GROUP_ROWS = {{.GroupRows}}, GROUP_COLS = {{.GroupCols}}, ROW_STEP = {{.Threads}} / (GROUP_COLS / 4), PATCH_ROWS = GROUP_ROWS / ROW_STEP };
typedef union { float4 all; float at[4]; uint bits[4]; } four_floats;

// A patch starts at (row, col) of one matrix of the batch, with rows × cols of it beyond that. `maxima` points at
// the maximum of its first row if the matrix is K-major, and otherwise at that of its first column.
typedef struct {
  int matrix, row, col, rows, cols;
  bool k_major, aligned;
  const __global float* data;
  long ld;
  __global uint* maxima;
} patch;

INLINE patch own_patch(uint group, int rows, int cols, bool k_major, bool aligned, const __global float* data, long ld, long stride,
                       __global uint* maxima, long maxima_stride) {
  const uint across = (cols - 1) / GROUP_COLS + 1, down = (rows - 1) / GROUP_ROWS + 1, thread = get_local_id(0);
  const int matrix = group / across / down;
  const int row = group / across % down * GROUP_ROWS + thread / (GROUP_COLS / 4), col = group % across * GROUP_COLS + thread % (GROUP_COLS / 4) * 4;
  const patch p = {matrix, row, col, rows - row, cols - col, k_major, aligned, data + (matrix * stride + row * ld + col), ld,
                   maxima + (matrix * maxima_stride + (k_major ? row : col))};
  return p;
}

// load_patch makes what lies outside the matrix 0.
INLINE void load_patch(four_floats* v, const patch* p) {
  if (p->aligned && p->cols >= 4 && p->rows > GROUP_ROWS - ROW_STEP) {
    UNROLL for (int i = 0; i < PATCH_ROWS; i++) v[i].all = *(const __global float4*)(p->data + i * ROW_STEP * p->ld);
    return;
  }
  UNROLL for (int i = 0; i < PATCH_ROWS; i++)
    UNROLL for (int e = 0; e < 4; e++) v[i].at[e] = i * ROW_STEP < p->rows && e < p->cols ? p->data[i * ROW_STEP * p->ld + e] : 0;
}

__kernel void clear(__global uint* words, long offset, long count) {
  if (get_global_id(0) < count) words[offset + get_global_id(0)] = 0;
}

// find_maxima finds the largest magnitude along K for each row of op(A) and each column of op(B), and
// whether any is infinite or NaN. Magnitudes are ordered as their bits are. All must be 0 at the start.
__kernel void find_maxima({{template "block parameters" .}}) {
  {{template "own patch" .}}
  four_floats v[PATCH_ROWS];
  load_patch(v, &p);
  uint of_row[PATCH_ROWS] = {0}, of_col[4] = {0}, of_patch = 0;
  UNROLL for (int i = 0; i < PATCH_ROWS; i++)
    UNROLL for (int e = 0; e < 4; e++) {
      const uint magnitude = v[i].bits[e] & 0x7fffffff;
      of_row[i] = max(of_row[i], magnitude), of_col[e] = max(of_col[e], magnitude), of_patch = max(of_patch, magnitude);
    }
  if (of_patch >= as_uint(INFINITY)) nonfinite[nonfinite_offset] = 1;
  if (p.k_major) {
    UNROLL for (int i = 0; i < PATCH_ROWS; i++) {
      asm volatile("redux.sync.max.u32 %0, %0, 0xffffffff;" : "+r"(of_row[i]));
      if (get_local_id(0) % 32 == 0 && of_row[i] > 0) atomic_max(p.maxima + i * ROW_STEP, of_row[i]);
    }
  } else {
    // Most patches hold no new maximum, and a read is cheaper than an atomic.
    UNROLL for (int e = 0; e < 4; e++) if (e < p.cols && of_col[e] > p.maxima[e]) atomic_max(p.maxima + e, of_col[e]);
  }
}

// split_pair rounds two numbers to f16, and then their remainders.
INLINE uint2 split_pair(float first, float second) {
  uint high, low;
  float first_high, second_high;
  asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(high) : "f"(second), "f"(first));
  asm("{.reg .f16 x, y; mov.b32 {x, y}, %2; cvt.f32.f16 %0, x; cvt.f32.f16 %1, y;}" : "=f"(first_high), "=f"(second_high) : "r"(high));
  asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(low) : "f"(second - second_high), "f"(first - first_high));
  return (uint2)(high, low);
}

// split writes each matrix's high parts, and after them its low parts, in rows of `pitch` times 4 halves.
__kernel void split({{template "block parameters" .}}
{{- range .Names}},
    __global uint2* {{.}}_parts, long {{.}}_parts_offset, long {{.}}_pitch
{{- end}}) {
  {{template "own patch" .}}
  if (p.rows <= 0 || p.cols <= 0) return;
  four_floats v[PATCH_ROWS];
  load_patch(v, &p);
  int exponents[PATCH_ROWS];
  UNROLL for (int i = 0; i < PATCH_ROWS; i++)
    exponents[i] = scale_exponent(p.maxima[p.k_major ? min(i * ROW_STEP, p.rows - 1) : min(i % 4, p.cols - 1)]);
  const long pitch = of_a ? a_pitch : b_pitch, part_size = (p.row + p.rows) * pitch;
  __global uint2* const high = (of_a ? a_parts + a_parts_offset : b_parts + b_parts_offset) + (2 * p.matrix * part_size + p.row * pitch + p.col / 4);
  UNROLL for (int i = 0; i < PATCH_ROWS; i++) {
    if (i * ROW_STEP >= p.rows) break;
    UNROLL for (int e = 0; e < 4; e++) v[i].at[e] = times_power_of_two(v[i].at[e], p.k_major ? exponents[i] : exponents[e]);
    const uint2 left = split_pair(v[i].at[0], v[i].at[1]), right = split_pair(v[i].at[2], v[i].at[3]);
    high[i * ROW_STEP * pitch] = (uint2)(left.x, right.x);
    high[i * ROW_STEP * pitch + part_size] = (uint2)(left.y, right.y);
  }
}
