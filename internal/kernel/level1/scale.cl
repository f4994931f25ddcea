// c = factor·c, where a factor of 0 clears c without reading it. `across`
// work-items share each of the all_rows rows of a batch of matrices.
{{template "arith.cl" .Arith}}
{{template "triangle.cl" .Triangle}}
__kernel void scale(long rows, long cols, long all_rows, int across, num factor,
                    __global elem* c, long c_at, long ldc, long c_step) {
  if (IS_ONE(factor)) return;
  for (long r = get_global_id(0) / across; r < all_rows; r += get_global_size(0) / across) {
    const long row = r % rows;
    __global elem* line = c + (c_at + r / rows * c_step + row * ldc);
    for (long col = get_global_id(0) % across; col < cols; col += across)
      if (TOUCHED(row, col)) STORE(IS_ZERO(factor) ? (num)(0) : mul(factor, LOAD(line + col)), line + col);
  }
}
