// c = activate(factor·c + bias), where a factor of 0 does not read c. This is all that
// is left of a product with nothing to multiply. `threads_per_row` work-items share each
// of the all_rows rows of a batch of matrices.
{{template "arith.cl" .Arith}}
{{template "triangle.cl" .Triangle}}
{{template "activation.cl" .Epilogue}}

__kernel void scale(long rows, long cols, long all_rows, int threads_per_row, num factor,
                    __global elem* c, long c_offset, long ldc, long c_batch_stride
                    {{- if .Epilogue.Bias}}, __global const elem* bias, long bias_offset, long bias_inc{{end}}) {
{{- if not .Epilogue.Fused}}
  if (IS_ONE(factor)) return;
{{- end}}
  for (long r = get_global_id(0) / threads_per_row; r < all_rows; r += get_global_size(0) / threads_per_row) {
    const long row = r % rows;
    __global elem* c_row = c + (c_offset + r / rows * c_batch_stride + row * ldc);
    for (long col = get_global_id(0) % threads_per_row; col < cols; col += threads_per_row) {
      if (!TOUCHED(row, col)) continue;
      num v = IS_ZERO(factor) ? (num)(0) : mul(factor, LOAD(c_row + col));
{{- if .Epilogue.Bias}}
      v += LOAD(bias + (bias_offset + {{if .Epilogue.BiasPerRow}}row{{else}}col{{end}} * bias_inc));
{{- end}}
      v = activate(v);
      STORE(v, c_row + col);
    }
  }
}
