// Multiplies ViennaCL's own matrices on ViennaCL's own queue with Blastune, checks
// the result against ViennaCL's product, and prints the speed of both.
//
//   c++ -O2 product.cpp $(pkg-config --cflags --libs blastune) -lOpenCL -o product
//   ./product [PLATFORM [SIZE]]      PLATFORM is a part of a platform's name
#define CL_TARGET_OPENCL_VERSION 120
#define VIENNACL_WITH_OPENCL
#include <blastune.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>
#include <viennacl/linalg/prod.hpp>
#include <viennacl/matrix.hpp>

using Matrix = viennacl::matrix<float, viennacl::row_major>;
using Host = std::vector<std::vector<float>>;

// c = a b. ViennaCL pads its rows, so the leading dimension is the internal size.
static void multiply(const Matrix &a, const Matrix &b, Matrix &c) {
  const float one = 1, zero = 0;
  const blastune_status status = blastune_gemm(
      BLASTUNE_F32, BLASTUNE_ROW_MAJOR, BLASTUNE_NO_TRANS, BLASTUNE_NO_TRANS, c.size1(), c.size2(), a.size2(), &one,
      a.handle().opencl_handle().get(), 0, a.internal_size2(),
      b.handle().opencl_handle().get(), 0, b.internal_size2(), &zero,
      c.handle().opencl_handle().get(), 0, c.internal_size2(),
      viennacl::ocl::get_queue().handle().get(), nullptr);
  if (status != BLASTUNE_SUCCESS) throw std::runtime_error(blastune_last_error());
}

// Small integers make every order of summation give the same result.
static void fill(Matrix &m, std::mt19937 &random) {
  Host host(m.size1(), std::vector<float>(m.size2()));
  for (auto &row : host)
    for (float &value : row) value = float(random() % 7) - 3;
  viennacl::copy(host, m);
}

static Host read(const Matrix &m) {
  Host host(m.size1(), std::vector<float>(m.size2()));
  viennacl::copy(m, host);
  return host;
}

template <typename Work>
static double seconds(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  viennacl::backend::finish();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

static void choose_platform(const std::string &name) {
  const auto platforms = viennacl::ocl::get_platforms();
  for (size_t i = 0; i < platforms.size(); i++) {
    char text[256] = "";
    clGetPlatformInfo(platforms[i].id(), CL_PLATFORM_NAME, sizeof text, text, nullptr);
    if (std::string(text).find(name) != std::string::npos) return viennacl::ocl::set_context_platform_index(0, i);
  }
  throw std::runtime_error("no platform is named " + name);
}

int main(int argc, char **argv) try {
  choose_platform(argc > 1 ? argv[1] : "");
  const size_t n = argc > 2 ? std::stoul(argv[2]) : 1024;
  Matrix a(n, n), b(n, n), theirs(n, n), ours(n, n);
  std::mt19937 random(1);
  fill(a, random);
  fill(b, random);

  // The two take turns. The first round compiles, and the median ignores it.
  std::vector<double> times[2];
  for (int round = 0; round < 7; round++) {
    times[0].push_back(seconds([&] { theirs = viennacl::linalg::prod(a, b); }));
    times[1].push_back(seconds([&] { multiply(a, b, ours); }));
  }
  if (read(ours) != read(theirs)) throw std::runtime_error("the products differ");
  std::printf("%s: %zu x %zu elements, all match\n", viennacl::ocl::current_device().name().c_str(), n, n);
  for (int i = 0; i < 2; i++) {
    std::sort(times[i].begin(), times[i].end());
    const double median = times[i][times[i].size() / 2];
    std::printf("%s  %9.3f ms  %8.1f GFLOP/s\n", i ? "Blastune" : "ViennaCL", 1e3 * median, 2e-9 * n * n * n / median);
  }
  return blastune_release(nullptr);
} catch (const std::exception &error) {
  std::fprintf(stderr, "product: %s\n", error.what());
  return 1;
}
