{{- $a := .Stream.Arith -}}
// Each reduction defines three types and five functions:
//
//   state    a work-item's running value, with a lane for each lane of a vector
//   total    one value for any set of elements; EMPTY_TOTAL is that of none
//   answer   the result, as it is stored
//
//   start()                    the state of no elements
//   advance(s, x, y, step)     s with the vectors of one more step, which counts WORK_GROUP·VW elements
//   fold(s, first)             the total of a state whose vector at step 0 starts at element `first`
//   join(a, b)                 the total of two sets
//   answer_of(t, conj)         the result for the total of all
#define SUM_OF_LANES(v) ({{range $i := $a.Lanes}}{{if $i}} + {{end}}(v){{if gt $a.Lanes 1}}.s{{printf "%x" $i}}{{end}}{{end}})
{{- if eq .Op "dot"}}
// conj(x)·y is conj(x·conj(y)), which keeps the conjugation out of the products.
typedef vec state;
typedef num total;
typedef num answer;
#define start() ((state)(0))
#define advance(s, x, y, step) vmadd(x, y, s)
#define fold(s, first) sum_of(s)
#define answer_of(t, conj) conj_if(t, conj)
INLINE num sum_of(vec v) { return VSUM(v); }

{{- else if eq .Op "asum"}}
typedef vec state;
typedef real total;
typedef real answer;
#define start() ((state)(0))
#define advance(s, x, y, step) ((s) + fabs(x))
#define answer_of(t, conj) (t)
INLINE total fold(state s, long first) { return SUM_OF_LANES(s); }

{{- else if .FP64}}
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double{{$a.Suffix}} state;
typedef double total;
typedef {{if eq .Op "dsdot"}}double{{else}}float{{end}} answer;
#define start() ((state)(0))
#define advance(s, x, y, step) (convert_double{{$a.Suffix}}(x) * convert_double{{$a.Suffix}}(y) + (s))
#define answer_of(t, conj) ((answer)(t))
INLINE total fold(state s, long first) { return SUM_OF_LANES(s); }
{{- if eq .Op "sdsdot"}}
#define total_of(v) ((total)(v))
{{- end}}

{{- else if eq .Op "sdsdot"}}
// Without f64, a sum is a float and its rounding errors, which Knuth's TwoSum gives exactly.
#pragma OPENCL FP_CONTRACT OFF
typedef struct { vec sum, error; } state;
typedef float2 total;
typedef float answer;
#define ROUNDING_ERROR(a, b) (((a) - (((a) + (b)) - (((a) + (b)) - (a)))) + ((b) - (((a) + (b)) - (a))))
#define total_of(v) ((total)(v, 0))
#define answer_of(t, conj) (isfinite((t).x) ? (t).x + (t).y : (t).x)
INLINE total join(total a, total b) { return (total)(a.x + b.x, a.y + b.y + ROUNDING_ERROR(a.x, b.x)); }
INLINE state start(void) { return (state){(vec)(0), (vec)(0)}; }
INLINE state advance(state s, vec x, vec y, long step) {
  const vec p = x * y;
  return (state){s.sum + p, s.error + (ROUNDING_ERROR(s.sum, p) + fma(x, y, -p))};
}
INLINE total fold(state s, long first) {
  total t = 0;
{{- range $i := $a.Width}}
  t = join(t, (total)(s.sum{{$a.Lane $i}}, s.error{{$a.Lane $i}}));
{{- end}}
  return t;
}

{{- else if eq .Op "nrm2"}}
// Blue's method: parts under 1/THRESHOLD or over THRESHOLD are scaled towards 1 and summed
// apart, so that no square overflows or vanishes. NaN goes to the middle sum.
#define THRESHOLD {{if $a.Double}}0x1p480{{else}}0x1p44f{{end}}
#define UP {{if $a.Double}}0x1p600{{else}}0x1p88f{{end}}
#define DOWN {{if $a.Double}}0x1p-600{{else}}0x1p-88f{{end}}
typedef struct { vec small, middle, large; } state;
typedef {{$a.Real}}4 total;
typedef real answer;
#define answer_of(t, conj) norm(t)
INLINE state start(void) { return (state){(vec)(0), (vec)(0), (vec)(0)}; }
INLINE state advance(state s, vec x, vec y, long step) {
  const vec size = fabs(x), none = 0;
  const vec small = (size * THRESHOLD < 1 ? x : none) * UP, large = (size > THRESHOLD ? x : none) * DOWN;
  const vec middle = ((size * THRESHOLD < 1) | (size > THRESHOLD)) ? none : x;
  return (state){small * small + s.small, middle * middle + s.middle, large * large + s.large};
}
INLINE total fold(state s, long first) { return (total)(SUM_OF_LANES(s.small), SUM_OF_LANES(s.middle), SUM_OF_LANES(s.large), 0); }
// root adds a Newton step, as a device's sqrt may be some units off.
INLINE real root(real square) {
  const real r = sqrt(square);
  return r > 0 && isfinite(r) ? r + fma(-r, r, square) / (2 * r) : r;
}
INLINE real norm(total t) {
  if (t.z > 0) return root(t.z + t.y * DOWN * DOWN) * UP;
  if (t.y != 0) return root(t.y + t.x * DOWN * DOWN);
  return root(t.x) * DOWN;
}

{{- else}}
// A total is the bits of a magnitude, which order as it does, and its index.
{{- $int := "int"}}{{if $a.Double}}{{$int = "long"}}{{end}}
typedef struct { vec best; {{$int}}{{$a.Suffix}} step; } state;
typedef long2 total;
typedef long answer;
#define EMPTY_TOTAL ((total)(-1, -1))
#define answer_of(t, conj) (t).y
INLINE total join(total a, total b) { return b.x > a.x || (b.x == a.x && b.y < a.y) ? b : a; }
INLINE vec magnitudes(vec x) { return fabs(x){{if $a.Complex}} + fabs(x){{$a.Pairs 1 0}}{{end}}; }
INLINE state start(void) { return (state){(vec)(-1), ({{$int}}{{$a.Suffix}})(0)}; }
INLINE state advance(state s, vec x, vec y, long step) {
  const vec size = magnitudes(x);
  return (state){size > s.best ? size : s.best, size > s.best ? ({{$int}}{{$a.Suffix}})(({{$int}})step) : s.step};
}
// Lanes that have had no element are left out. They would lose anyway, but Mesa 22.3 gets
// the comparison of their negative bits wrong.
INLINE total fold(state s, long first) {
  total t = EMPTY_TOTAL;
{{- range $i := $a.Width}}{{$part := $a.Lane $i}}{{if $a.Complex}}{{$part = print $part ".x"}}{{end}}
  if (s.best{{$part}} >= 0) t = join(t, (total)((long)as_{{$int}}(s.best{{$part}}), (long)s.step{{$part}} * (WORK_GROUP * VW) + first + {{$i}}));
{{- end}}
  return t;
}
{{- end}}
{{- if ne .Op "iamax"}}
#define EMPTY_TOTAL ((total)(0))
{{- if or .FP64 (ne .Op "sdsdot")}}
#define join(a, b) ((a) + (b))
{{- end}}
{{- end}}
