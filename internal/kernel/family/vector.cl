{{- /* The header of the families of levels 1 and 2. Its data is an Arith. */ -}}
{{template "arith.cl" .}}
{{template "conj.cl" .}}
// A vector argument is a buffer, the offset of element 0 and an increment, in elements.
#define VECTOR(x) __global elem* x, long x##_offset, long x##_inc
#define CONST_VECTOR(x) __global const elem* restrict x, long x##_offset, long x##_inc
{{template "loads.cl" .ResultLoads}}

INLINE void store_vec(vec v, __global elem* p) {
{{- if and .Half .Aligned (gt .Width 1)}}
  union { {{.Words}} words; ushort bits[VW]; } rounded;
  vstore_{{.Type.Codec}}{{.Suffix}}(v, 0, ({{.Type.OpenCL}}*)rounded.bits);
  *(__global {{.Words}}*)p = rounded.words;
{{- else if or .Half .Aligned (eq .Lanes 1)}}
  VSTORE(v, p);
{{- else}}
#ifdef __clang__
  // PoCL's vstore would write the vector in halves.
  typedef vec __attribute__((aligned(sizeof(real)))) unaligned_vec;
  *(__global unaligned_vec*)p = v;
#else
  VSTORE(v, p);
#endif
{{- end}}
}

// scatter stores a vector to elements that lie `inc` apart.
INLINE void scatter(vec v, __global elem* p, long inc) {
{{- range $i := .Width}}
  STORE(v{{$.Lane $i}}, p + {{$i}} * inc);
{{- end}}
}
