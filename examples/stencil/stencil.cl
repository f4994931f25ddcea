// One step of heat diffusion on a w×h grid: each point moves towards its four
// neighbours. Points past the border count as the nearest one inside.
//
// A work-item computes ROWS rows of WIDTH adjacent points, and keeps the rows above
// and at its position in registers. Work-groups are GROUP_X × GROUP_Y.

float diffuse(__global const float* src, int w, int h, float rate, int x, int y) {
  float centre = src[y * w + x];
  float across = src[y * w + max(x - 1, 0)] + src[y * w + min(x + 1, w - 1)];
  float along = src[max(y - 1, 0) * w + x] + src[min(y + 1, h - 1) * w + x];
  return centre + rate * (across + along - 4.0f * centre);
}

// The reference: one work-item for each point.
__kernel void stencil_plain(__global float* dst, __global const float* src, int w, int h, float rate) {
  int x = get_global_id(0), y = get_global_id(1);
  dst[y * w + x] = diffuse(src, w, h, rate, x, y);
}

#define JOIN(a, b) a##b
#define WIDE(name, width) JOIN(name, width)
#if WIDTH == 1
typedef float strip;
#define load(p) *(p)
#define store(value, p) *(p) = (value)
#else
typedef WIDE(float, WIDTH) strip;
#define load(p) WIDE(vload, WIDTH)(0, p)
#define store(value, p) WIDE(vstore, WIDTH)(value, 0, p)
#endif

__kernel void stencil(__global float* restrict dst, __global const float* restrict src, int w, int h, float rate) {
  int x = get_global_id(0) * WIDTH, top = get_global_id(1) * ROWS;
  if (x >= w || top >= h) return;
  int bottom = min(top + ROWS, h);

  if (x == 0 || x + WIDTH >= w) {
    for (int y = top; y < bottom; y++)
      for (int i = x; i < min(x + WIDTH, w); i++) dst[y * w + i] = diffuse(src, w, h, rate, i, y);
    return;
  }

  strip above = load(src + max(top - 1, 0) * w + x), centre = load(src + top * w + x);
  for (int y = top; y < bottom; y++) {
    strip below = load(src + min(y + 1, h - 1) * w + x);
    strip across = load(src + y * w + x - 1) + load(src + y * w + x + 1);
    store(centre + rate * (across + (above + below) - 4.0f * centre), dst + y * w + x);
    above = centre;
    centre = below;
  }
}
