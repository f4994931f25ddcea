{{- /* The counterparts of vload_half, vloada_half, vstore_half and vstorea_half for the 16-bit
types that OpenCL C lacks. The data is an Arith. */ -}}
{{- if eq .Type.Codec "bfloat"}}
#ifndef vload_bfloat
// A bfloat16 is the upper half of a float. Stores round to nearest, ties to even, and keep a NaN a NaN.
{{- range $n := .Suffixes}}
static inline __attribute__((always_inline)) ushort{{$n}} round_to_bfloat{{$n}}(float{{$n}} v) {
  const uint{{$n}} bits = as_uint{{$n}}(v);
  return convert_ushort{{$n}}(select(bits + 0x7fffu + (bits >> 16 & 1u), bits | 0x400000u, isnan(v)) >> 16);
}
{{- if $n}}
#define vload_bfloat{{$n}}(i, p) as_float{{$n}}(convert_uint{{$n}}(vload{{$n}}(i, p)) << 16)
#define vstore_bfloat{{$n}}(v, i, p) vstore{{$n}}(round_to_bfloat{{$n}}(v), i, p)
#define vloada_bfloat{{$n}}(i, p) as_float{{$n}}(convert_uint{{$n}}(((__global const ushort{{$n}}*)(p))[i]) << 16)
#define vstorea_bfloat{{$n}}(v, i, p) (((__global ushort{{$n}}*)(p))[i] = round_to_bfloat{{$n}}(v))
{{- else}}
#define vload_bfloat(i, p) as_float((uint)(p)[i] << 16)
#define vstore_bfloat(v, i, p) ((p)[i] = round_to_bfloat(v))
{{- end}}
{{- end}}
#endif
{{- end -}}
