/* Each routine gathers its arguments, and hands them to Go under its name. */
#include "_cgo_export.h"

#define AT(name) .name.mem = name, .name.offset = name##_offset
#define VECTOR(name) AT(name), .name.inc = name##_inc
#define MATRIX(name) AT(name), .name.ld = name##_ld
#define BATCH(name) MATRIX(name), .name.stride = name##_stride
#define RUN(name, ...) \
  blastune_internal_run((GoString){name, sizeof name - 1}, &(struct arguments){__VA_ARGS__, .queue = queue, .event = event})

blastune_status blastune_axpy(blastune_precision precision, size_t n, blastune_scalar alpha, BLASTUNE_VECTOR(x),
                              BLASTUNE_VECTOR(y), BLASTUNE_QUEUE) {
  return RUN("axpy", .precision = precision, .n = n, .alpha = alpha, VECTOR(x), VECTOR(y));
}

blastune_status blastune_scal(blastune_precision precision, size_t n, blastune_scalar alpha, BLASTUNE_VECTOR(x),
                              BLASTUNE_QUEUE) {
  return RUN("scal", .precision = precision, .n = n, .alpha = alpha, VECTOR(x));
}

blastune_status blastune_rscal(blastune_precision precision, size_t n, blastune_scalar alpha, BLASTUNE_VECTOR(x),
                               BLASTUNE_QUEUE) {
  return RUN("rscal", .precision = precision, .n = n, .alpha = alpha, VECTOR(x));
}

blastune_status blastune_copy(blastune_precision precision, size_t n, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y),
                              BLASTUNE_QUEUE) {
  return RUN("copy", .precision = precision, .n = n, VECTOR(x), VECTOR(y));
}

blastune_status blastune_swap(blastune_precision precision, size_t n, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y),
                              BLASTUNE_QUEUE) {
  return RUN("swap", .precision = precision, .n = n, VECTOR(x), VECTOR(y));
}

blastune_status blastune_had(blastune_precision precision, size_t n, blastune_scalar alpha, BLASTUNE_VECTOR(x),
                             BLASTUNE_VECTOR(y), blastune_scalar beta, BLASTUNE_VECTOR(z), BLASTUNE_QUEUE) {
  return RUN("had", .precision = precision, .n = n, .alpha = alpha, VECTOR(x), VECTOR(y), .beta = beta, VECTOR(z));
}

blastune_status blastune_rot(blastune_precision precision, size_t n, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y),
                             double cosine, double sine, BLASTUNE_QUEUE) {
  return RUN("rot", .precision = precision, .n = n, VECTOR(x), VECTOR(y), .h = (double[4]){cosine, sine});
}

blastune_status blastune_rotm(blastune_precision precision, size_t n, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y),
                              const double h[4], BLASTUNE_QUEUE) {
  return RUN("rotm", .precision = precision, .n = n, VECTOR(x), VECTOR(y), .h = h);
}

blastune_status blastune_dot(blastune_precision precision, size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x),
                             BLASTUNE_VECTOR(y), BLASTUNE_QUEUE) {
  return RUN("dot", .precision = precision, .n = n, AT(result), VECTOR(x), VECTOR(y));
}

blastune_status blastune_dotc(blastune_precision precision, size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x),
                              BLASTUNE_VECTOR(y), BLASTUNE_QUEUE) {
  return RUN("dotc", .precision = precision, .n = n, AT(result), VECTOR(x), VECTOR(y));
}

blastune_status blastune_dsdot(size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_QUEUE) {
  return RUN("dsdot", .precision = BLASTUNE_F32, .n = n, AT(result), VECTOR(x), VECTOR(y));
}

blastune_status blastune_sdsdot(size_t n, float offset, BLASTUNE_AT(result), BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y),
                                BLASTUNE_QUEUE) {
  return RUN("sdsdot", .precision = BLASTUNE_F32, .n = n, .alpha = &offset, AT(result), VECTOR(x), VECTOR(y));
}

blastune_status blastune_nrm2(blastune_precision precision, size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x),
                              BLASTUNE_QUEUE) {
  return RUN("nrm2", .precision = precision, .n = n, AT(result), VECTOR(x));
}

blastune_status blastune_asum(blastune_precision precision, size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x),
                              BLASTUNE_QUEUE) {
  return RUN("asum", .precision = precision, .n = n, AT(result), VECTOR(x));
}

blastune_status blastune_iamax(blastune_precision precision, size_t n, BLASTUNE_AT(result), BLASTUNE_VECTOR(x),
                               BLASTUNE_QUEUE) {
  return RUN("iamax", .precision = precision, .n = n, AT(result), VECTOR(x));
}

blastune_status blastune_gemv(blastune_precision precision, blastune_layout layout, blastune_transpose a_trans,
                              size_t m, size_t n, blastune_scalar alpha, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x),
                              blastune_scalar beta, BLASTUNE_VECTOR(y), BLASTUNE_QUEUE) {
  return RUN("gemv", .precision = precision, .layout = layout, .a_trans = a_trans, .m = m, .n = n, .alpha = alpha,
             MATRIX(a), VECTOR(x), .beta = beta, VECTOR(y));
}

blastune_status blastune_gbmv(blastune_precision precision, blastune_layout layout, blastune_transpose a_trans,
                              size_t m, size_t n, size_t kl, size_t ku, blastune_scalar alpha, BLASTUNE_MATRIX(a),
                              BLASTUNE_VECTOR(x), blastune_scalar beta, BLASTUNE_VECTOR(y), BLASTUNE_QUEUE) {
  return RUN("gbmv", .precision = precision, .layout = layout, .a_trans = a_trans, .m = m, .n = n, .kl = kl, .ku = ku,
             .alpha = alpha, MATRIX(a), VECTOR(x), .beta = beta, VECTOR(y));
}

blastune_status blastune_symv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                              blastune_scalar alpha, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x), blastune_scalar beta,
                              BLASTUNE_VECTOR(y), BLASTUNE_QUEUE) {
  return RUN("symv", .precision = precision, .layout = layout, .uplo = uplo, .n = n, .alpha = alpha, MATRIX(a),
             VECTOR(x), .beta = beta, VECTOR(y));
}

blastune_status blastune_sbmv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                              size_t k, blastune_scalar alpha, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x),
                              blastune_scalar beta, BLASTUNE_VECTOR(y), BLASTUNE_QUEUE) {
  return RUN("sbmv", .precision = precision, .layout = layout, .uplo = uplo, .n = n, .k = k, .alpha = alpha, MATRIX(a),
             VECTOR(x), .beta = beta, VECTOR(y));
}

blastune_status blastune_spmv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                              blastune_scalar alpha, BLASTUNE_AT(a), BLASTUNE_VECTOR(x), blastune_scalar beta,
                              BLASTUNE_VECTOR(y), BLASTUNE_QUEUE) {
  return RUN("spmv", .precision = precision, .layout = layout, .uplo = uplo, .n = n, .alpha = alpha, AT(a), VECTOR(x),
             .beta = beta, VECTOR(y));
}

blastune_status blastune_hemv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                              blastune_scalar alpha, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x), blastune_scalar beta,
                              BLASTUNE_VECTOR(y), BLASTUNE_QUEUE) {
  return RUN("hemv", .precision = precision, .layout = layout, .uplo = uplo, .n = n, .alpha = alpha, MATRIX(a),
             VECTOR(x), .beta = beta, VECTOR(y));
}

blastune_status blastune_hbmv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                              size_t k, blastune_scalar alpha, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x),
                              blastune_scalar beta, BLASTUNE_VECTOR(y), BLASTUNE_QUEUE) {
  return RUN("hbmv", .precision = precision, .layout = layout, .uplo = uplo, .n = n, .k = k, .alpha = alpha, MATRIX(a),
             VECTOR(x), .beta = beta, VECTOR(y));
}

blastune_status blastune_hpmv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                              blastune_scalar alpha, BLASTUNE_AT(a), BLASTUNE_VECTOR(x), blastune_scalar beta,
                              BLASTUNE_VECTOR(y), BLASTUNE_QUEUE) {
  return RUN("hpmv", .precision = precision, .layout = layout, .uplo = uplo, .n = n, .alpha = alpha, AT(a), VECTOR(x),
             .beta = beta, VECTOR(y));
}

blastune_status blastune_trmv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo,
                              blastune_transpose a_trans, blastune_diag diag, size_t n, BLASTUNE_MATRIX(a),
                              BLASTUNE_VECTOR(x), BLASTUNE_QUEUE) {
  return RUN("trmv", .precision = precision, .layout = layout, .uplo = uplo, .a_trans = a_trans, .diag = diag, .n = n,
             MATRIX(a), VECTOR(x));
}

blastune_status blastune_tbmv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo,
                              blastune_transpose a_trans, blastune_diag diag, size_t n, size_t k, BLASTUNE_MATRIX(a),
                              BLASTUNE_VECTOR(x), BLASTUNE_QUEUE) {
  return RUN("tbmv", .precision = precision, .layout = layout, .uplo = uplo, .a_trans = a_trans, .diag = diag, .n = n,
             .k = k, MATRIX(a), VECTOR(x));
}

blastune_status blastune_tpmv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo,
                              blastune_transpose a_trans, blastune_diag diag, size_t n, BLASTUNE_AT(a),
                              BLASTUNE_VECTOR(x), BLASTUNE_QUEUE) {
  return RUN("tpmv", .precision = precision, .layout = layout, .uplo = uplo, .a_trans = a_trans, .diag = diag, .n = n,
             AT(a), VECTOR(x));
}

blastune_status blastune_trsv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo,
                              blastune_transpose a_trans, blastune_diag diag, size_t n, BLASTUNE_MATRIX(a),
                              BLASTUNE_VECTOR(x), BLASTUNE_QUEUE) {
  return RUN("trsv", .precision = precision, .layout = layout, .uplo = uplo, .a_trans = a_trans, .diag = diag, .n = n,
             MATRIX(a), VECTOR(x));
}

blastune_status blastune_tbsv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo,
                              blastune_transpose a_trans, blastune_diag diag, size_t n, size_t k, BLASTUNE_MATRIX(a),
                              BLASTUNE_VECTOR(x), BLASTUNE_QUEUE) {
  return RUN("tbsv", .precision = precision, .layout = layout, .uplo = uplo, .a_trans = a_trans, .diag = diag, .n = n,
             .k = k, MATRIX(a), VECTOR(x));
}

blastune_status blastune_tpsv(blastune_precision precision, blastune_layout layout, blastune_uplo uplo,
                              blastune_transpose a_trans, blastune_diag diag, size_t n, BLASTUNE_AT(a),
                              BLASTUNE_VECTOR(x), BLASTUNE_QUEUE) {
  return RUN("tpsv", .precision = precision, .layout = layout, .uplo = uplo, .a_trans = a_trans, .diag = diag, .n = n,
             AT(a), VECTOR(x));
}

blastune_status blastune_ger(blastune_precision precision, blastune_layout layout, size_t m, size_t n,
                             blastune_scalar alpha, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_MATRIX(a),
                             BLASTUNE_QUEUE) {
  return RUN("ger", .precision = precision, .layout = layout, .m = m, .n = n, .alpha = alpha, VECTOR(x), VECTOR(y),
             MATRIX(a));
}

blastune_status blastune_gerc(blastune_precision precision, blastune_layout layout, size_t m, size_t n,
                              blastune_scalar alpha, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_MATRIX(a),
                              BLASTUNE_QUEUE) {
  return RUN("gerc", .precision = precision, .layout = layout, .m = m, .n = n, .alpha = alpha, VECTOR(x), VECTOR(y),
             MATRIX(a));
}

blastune_status blastune_syr(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                             blastune_scalar alpha, BLASTUNE_VECTOR(x), BLASTUNE_MATRIX(a), BLASTUNE_QUEUE) {
  return RUN("syr", .precision = precision, .layout = layout, .uplo = uplo, .n = n, .alpha = alpha, VECTOR(x),
             MATRIX(a));
}

blastune_status blastune_spr(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                             blastune_scalar alpha, BLASTUNE_VECTOR(x), BLASTUNE_AT(a), BLASTUNE_QUEUE) {
  return RUN("spr", .precision = precision, .layout = layout, .uplo = uplo, .n = n, .alpha = alpha, VECTOR(x), AT(a));
}

blastune_status blastune_her(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                             blastune_scalar alpha, BLASTUNE_VECTOR(x), BLASTUNE_MATRIX(a), BLASTUNE_QUEUE) {
  return RUN("her", .precision = precision, .layout = layout, .uplo = uplo, .n = n, .alpha = alpha, VECTOR(x),
             MATRIX(a));
}

blastune_status blastune_hpr(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                             blastune_scalar alpha, BLASTUNE_VECTOR(x), BLASTUNE_AT(a), BLASTUNE_QUEUE) {
  return RUN("hpr", .precision = precision, .layout = layout, .uplo = uplo, .n = n, .alpha = alpha, VECTOR(x), AT(a));
}

blastune_status blastune_syr2(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                              blastune_scalar alpha, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_MATRIX(a),
                              BLASTUNE_QUEUE) {
  return RUN("syr2", .precision = precision, .layout = layout, .uplo = uplo, .n = n, .alpha = alpha, VECTOR(x),
             VECTOR(y), MATRIX(a));
}

blastune_status blastune_spr2(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                              blastune_scalar alpha, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_AT(a),
                              BLASTUNE_QUEUE) {
  return RUN("spr2", .precision = precision, .layout = layout, .uplo = uplo, .n = n, .alpha = alpha, VECTOR(x),
             VECTOR(y), AT(a));
}

blastune_status blastune_her2(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                              blastune_scalar alpha, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_MATRIX(a),
                              BLASTUNE_QUEUE) {
  return RUN("her2", .precision = precision, .layout = layout, .uplo = uplo, .n = n, .alpha = alpha, VECTOR(x),
             VECTOR(y), MATRIX(a));
}

blastune_status blastune_hpr2(blastune_precision precision, blastune_layout layout, blastune_uplo uplo, size_t n,
                              blastune_scalar alpha, BLASTUNE_VECTOR(x), BLASTUNE_VECTOR(y), BLASTUNE_AT(a),
                              BLASTUNE_QUEUE) {
  return RUN("hpr2", .precision = precision, .layout = layout, .uplo = uplo, .n = n, .alpha = alpha, VECTOR(x),
             VECTOR(y), AT(a));
}

blastune_status blastune_copy_matrix(blastune_precision precision, blastune_layout layout, blastune_transpose a_trans,
                                     size_t m, size_t n, BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), BLASTUNE_QUEUE) {
  return RUN("copy_matrix", .precision = precision, .layout = layout, .a_trans = a_trans, .m = m, .n = n, MATRIX(a),
             MATRIX(b));
}

blastune_status blastune_gemm(blastune_precision precision, blastune_layout layout, blastune_transpose a_trans,
                              blastune_transpose b_trans, size_t m, size_t n, size_t k, blastune_scalar alpha,
                              BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), blastune_scalar beta, BLASTUNE_MATRIX(c),
                              BLASTUNE_QUEUE) {
  return RUN("gemm", .precision = precision, .layout = layout, .a_trans = a_trans, .b_trans = b_trans, .m = m, .n = n,
             .k = k, .alpha = alpha, MATRIX(a), MATRIX(b), .beta = beta, MATRIX(c), .count = 1);
}

blastune_status blastune_gemm_batched(blastune_precision precision, blastune_layout layout, blastune_transpose a_trans,
                                      blastune_transpose b_trans, size_t m, size_t n, size_t k, blastune_scalar alpha,
                                      BLASTUNE_BATCH(a), BLASTUNE_BATCH(b), blastune_scalar beta, BLASTUNE_BATCH(c),
                                      size_t count, BLASTUNE_QUEUE) {
  return RUN("gemm", .precision = precision, .layout = layout, .a_trans = a_trans, .b_trans = b_trans, .m = m, .n = n,
             .k = k, .alpha = alpha, BATCH(a), BATCH(b), .beta = beta, BATCH(c), .count = count);
}

blastune_status blastune_symm(blastune_precision precision, blastune_layout layout, blastune_side side,
                              blastune_uplo uplo, size_t m, size_t n, blastune_scalar alpha, BLASTUNE_MATRIX(a),
                              BLASTUNE_MATRIX(b), blastune_scalar beta, BLASTUNE_MATRIX(c), BLASTUNE_QUEUE) {
  return RUN("symm", .precision = precision, .layout = layout, .side = side, .uplo = uplo, .m = m, .n = n,
             .alpha = alpha, MATRIX(a), MATRIX(b), .beta = beta, MATRIX(c));
}

blastune_status blastune_hemm(blastune_precision precision, blastune_layout layout, blastune_side side,
                              blastune_uplo uplo, size_t m, size_t n, blastune_scalar alpha, BLASTUNE_MATRIX(a),
                              BLASTUNE_MATRIX(b), blastune_scalar beta, BLASTUNE_MATRIX(c), BLASTUNE_QUEUE) {
  return RUN("hemm", .precision = precision, .layout = layout, .side = side, .uplo = uplo, .m = m, .n = n,
             .alpha = alpha, MATRIX(a), MATRIX(b), .beta = beta, MATRIX(c));
}

blastune_status blastune_syrk(blastune_precision precision, blastune_layout layout, blastune_uplo uplo,
                              blastune_transpose a_trans, size_t n, size_t k, blastune_scalar alpha, BLASTUNE_MATRIX(a),
                              blastune_scalar beta, BLASTUNE_MATRIX(c), BLASTUNE_QUEUE) {
  return RUN("syrk", .precision = precision, .layout = layout, .uplo = uplo, .a_trans = a_trans, .n = n, .k = k,
             .alpha = alpha, MATRIX(a), .beta = beta, MATRIX(c));
}

blastune_status blastune_herk(blastune_precision precision, blastune_layout layout, blastune_uplo uplo,
                              blastune_transpose a_trans, size_t n, size_t k, blastune_scalar alpha, BLASTUNE_MATRIX(a),
                              blastune_scalar beta, BLASTUNE_MATRIX(c), BLASTUNE_QUEUE) {
  return RUN("herk", .precision = precision, .layout = layout, .uplo = uplo, .a_trans = a_trans, .n = n, .k = k,
             .alpha = alpha, MATRIX(a), .beta = beta, MATRIX(c));
}

blastune_status blastune_syr2k(blastune_precision precision, blastune_layout layout, blastune_uplo uplo,
                               blastune_transpose a_trans, size_t n, size_t k, blastune_scalar alpha,
                               BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), blastune_scalar beta, BLASTUNE_MATRIX(c),
                               BLASTUNE_QUEUE) {
  return RUN("syr2k", .precision = precision, .layout = layout, .uplo = uplo, .a_trans = a_trans, .n = n, .k = k,
             .alpha = alpha, MATRIX(a), MATRIX(b), .beta = beta, MATRIX(c));
}

blastune_status blastune_her2k(blastune_precision precision, blastune_layout layout, blastune_uplo uplo,
                               blastune_transpose a_trans, size_t n, size_t k, blastune_scalar alpha,
                               BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), blastune_scalar beta, BLASTUNE_MATRIX(c),
                               BLASTUNE_QUEUE) {
  return RUN("her2k", .precision = precision, .layout = layout, .uplo = uplo, .a_trans = a_trans, .n = n, .k = k,
             .alpha = alpha, MATRIX(a), MATRIX(b), .beta = beta, MATRIX(c));
}

blastune_status blastune_trmm(blastune_precision precision, blastune_layout layout, blastune_side side,
                              blastune_uplo uplo, blastune_transpose a_trans, blastune_diag diag, size_t m, size_t n,
                              blastune_scalar alpha, BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), BLASTUNE_QUEUE) {
  return RUN("trmm", .precision = precision, .layout = layout, .side = side, .uplo = uplo, .a_trans = a_trans,
             .diag = diag, .m = m, .n = n, .alpha = alpha, MATRIX(a), MATRIX(b));
}

blastune_status blastune_trsm(blastune_precision precision, blastune_layout layout, blastune_side side,
                              blastune_uplo uplo, blastune_transpose a_trans, blastune_diag diag, size_t m, size_t n,
                              blastune_scalar alpha, BLASTUNE_MATRIX(a), BLASTUNE_MATRIX(b), BLASTUNE_QUEUE) {
  return RUN("trsm", .precision = precision, .layout = layout, .side = side, .uplo = uplo, .a_trans = a_trans,
             .diag = diag, .m = m, .n = n, .alpha = alpha, MATRIX(a), MATRIX(b));
}
