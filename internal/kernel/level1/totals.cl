{{- $a := .Stream.Arith -}}
// A state runs along the vectors, from start(), by advance() at each turn of its
// group. fold() makes it a total, given the place of its vector at turn 0. Totals
// join(), from NOTHING and once with OPENING, and the last gives the ANSWER.
#define ALL_PARTS(v) ({{range $i := $a.Lanes}}{{if $i}} + {{end}}(v){{if gt $a.Lanes 1}}.s{{printf "%x" $i}}{{end}}{{end}})
{{- if eq .Op "dot"}}
// conj(x)·y is conj(x·conj(y)), which keeps the conjugation out of the products.
typedef vec state;
typedef num total;
typedef num answer;
#define start() ((state)(0))
#define advance(s, x, y, turn) vmadd(x, y, s)
#define fold(s, place) sum_of(s)
#define ANSWER(t) conj_if(t, conj)
INLINE num sum_of(vec v) { return VSUM(v); }

{{- else if eq .Op "asum"}}
typedef vec state;
typedef real total;
typedef real answer;
#define start() ((state)(0))
#define advance(s, x, y, turn) ((s) + fabs(x))
#define ANSWER(t) (t)
INLINE total fold(state s, long place) { return ALL_PARTS(s); }

{{- else if .FP64}}
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double{{$a.Suffix}} state;
typedef double total;
typedef {{if eq .Op "dsdot"}}double{{else}}float{{end}} answer;
#define start() ((state)(0))
#define advance(s, x, y, turn) (convert_double{{$a.Suffix}}(x) * convert_double{{$a.Suffix}}(y) + (s))
#define ANSWER(t) ((answer)(t))
INLINE total fold(state s, long place) { return ALL_PARTS(s); }
{{- if eq .Op "sdsdot"}}
#define OPENING ((total)scalar)
{{- end}}

{{- else if eq .Op "sdsdot"}}
// Without f64, a sum is a float and the rounding errors that it has lost.
#pragma OPENCL FP_CONTRACT OFF
typedef struct { vec sum, lost; } state;
typedef float2 total;
typedef float answer;
#define LOST(a, b) (((a) - (((a) + (b)) - (((a) + (b)) - (a)))) + ((b) - (((a) + (b)) - (a))))
#define OPENING ((total)(scalar, 0))
#define ANSWER(t) (isfinite((t).x) ? (t).x + (t).y : (t).x)
#define join join_sums
INLINE total join(total a, total b) { return (total)(a.x + b.x, a.y + b.y + LOST(a.x, b.x)); }
INLINE state start(void) { return (state){(vec)(0), (vec)(0)}; }
INLINE state advance(state s, vec x, vec y, long turn) {
  const vec p = x * y;
  return (state){s.sum + p, s.lost + (LOST(s.sum, p) + fma(x, y, -p))};
}
INLINE total fold(state s, long place) {
  total t = 0;
{{- range $i := $a.Width}}
  t = join(t, (total)(s.sum{{$a.Lane $i}}, s.lost{{$a.Lane $i}}));
{{- end}}
  return t;
}

{{- else if eq .Op "nrm2"}}
// Blue's method: parts under 1/EDGE or over EDGE are scaled towards 1 and summed
// apart, so that no square overflows or vanishes. NaN goes to the middle sum.
#define EDGE {{if $a.Double}}0x1p480{{else}}0x1p44f{{end}}
#define UP {{if $a.Double}}0x1p600{{else}}0x1p88f{{end}}
#define DOWN {{if $a.Double}}0x1p-600{{else}}0x1p-88f{{end}}
typedef struct { vec small, middle, large; } state;
typedef {{$a.Real}}4 total;
typedef real answer;
#define ANSWER(t) norm(t)
INLINE state start(void) { return (state){(vec)(0), (vec)(0), (vec)(0)}; }
INLINE state advance(state s, vec x, vec y, long turn) {
  const vec size = fabs(x), none = 0;
  const vec small = (size * EDGE < 1 ? x : none) * UP, large = (size > EDGE ? x : none) * DOWN;
  const vec middle = ((size * EDGE < 1) | (size > EDGE)) ? none : x;
  return (state){small * small + s.small, middle * middle + s.middle, large * large + s.large};
}
INLINE total fold(state s, long place) { return (total)(ALL_PARTS(s.small), ALL_PARTS(s.middle), ALL_PARTS(s.large), 0); }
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
// A total is the bits of a magnitude, which order as it does, and its index. NaN is
// never larger than anything, so it wins only as the first element.
{{- $int := "int"}}{{if $a.Double}}{{$int = "long"}}{{end}}
typedef struct { vec best; {{$int}}{{$a.Suffix}} turn; } state;
typedef long2 total;
typedef long answer;
#define NOTHING ((total)(-1, -1))
#define OPENING (n > 0 && isnan(magnitudes(SPLAT(x[x_offset])){{if gt $a.Lanes 1}}.s0{{end}}) ? (total)(LONG_MAX, 0) : NOTHING)
#define ANSWER(t) (t).y
#define join join_peaks
INLINE total join(total a, total b) { return b.x > a.x || (b.x == a.x && b.y < a.y) ? b : a; }
INLINE vec magnitudes(vec x) { return fabs(x){{if $a.Complex}} + fabs(x){{$a.Pairs 1 0}}{{end}}; }
INLINE state start(void) { return (state){(vec)(-1), ({{$int}}{{$a.Suffix}})(0)}; }
INLINE state advance(state s, vec x, vec y, long turn) {
  const vec size = magnitudes(x);
  return (state){size > s.best ? size : s.best, size > s.best ? ({{$int}}{{$a.Suffix}})(({{$int}})turn) : s.turn};
}
INLINE total fold(state s, long place) {
  total t = NOTHING;
{{- range $i := $a.Width}}{{$part := $a.Lane $i}}{{if $a.Complex}}{{$part = print $part ".x"}}{{end}}
  t = join(t, (total)((long)as_{{$int}}(s.best{{$part}}), (long)s.turn{{$part}} * (WORK_GROUP * VW) + place + {{$i}}));
{{- end}}
  return t;
}
{{- end}}
#ifndef join
#define join(a, b) ((a) + (b))
#endif
#ifndef NOTHING
#define NOTHING ((total)(0))
#endif
#ifndef OPENING
#define OPENING NOTHING
#endif
