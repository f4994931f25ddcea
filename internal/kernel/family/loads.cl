{{- /* The loads of one operand, whose element type may be narrower than num. The data is a Loads. */ -}}
{{- $s := .Name}}{{$elem := print "elem" $s}}
{{- if $s}}{{template "codec.cl" .Arith}}
#define {{$elem}} {{if .Half}}{{.Type.OpenCL}}{{else}}num{{end}}
{{- end}}
INLINE num load_num{{$s}}(__global const {{$elem}}* p) { return {{if .Half}}vload_{{.Type.Codec}}(0, p){{else}}*p{{end}}; }

// load_vec{{$s}} loads VW adjacent elements{{if .Aligned}} from an aligned address{{end}}.
INLINE vec load_vec{{$s}}(__global const {{$elem}}* p) {
{{- if and .Half .Aligned (gt .Width 1)}}
  // Loading the bits as words makes it one instruction with any compiler.
  union { {{.Words}} words; ushort bits[VW]; } stored;
  stored.words = *(__global const {{.Words}}*)p;
  return vload_{{.Type.Codec}}{{.Suffix}}(0, (const {{.Type.OpenCL}}*)stored.bits);
{{- else if .Half}}
  return vload_{{.Type.Codec}}{{.Suffix}}(0, p);
{{- else if and .Aligned (gt .Bytes 16)}}
  // Only its halves are aligned.
  return (vec)(((__global const float4*)p)[0], ((__global const float4*)p)[1]);
{{- else if or .Aligned (eq .Lanes 1)}}
  return *(__global const vec*)p;
{{- else}}
  return vload{{.Suffix}}(0, (__global const real*)p);
{{- end}}
}

// gather{{$s}} loads VW elements that lie `inc` apart.
INLINE vec gather{{$s}}(__global const {{$elem}}* p, long inc) {
  return (vec)({{range $i := .Width}}{{if $i}}, {{end}}load_num{{$s}}(p + {{$i}} * inc){{end}});
}
