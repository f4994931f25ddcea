/* The routines of one precision; see netlib.c. The sizes of their arrays are those of the
 * reference BLAS's documentation, and owe nothing to the table of routines. */
#define ELEMENT (sizeof(REAL) << COMPLEX)

/* CBLAS passes real scalars by value and complex ones by address. */
#if COMPLEX
#define SCALAR const void *
#define ADDRESS(scalar) scalar
#else
#define SCALAR REAL
#define ADDRESS(scalar) &scalar
#endif

#define VECTOR(x, n) upload(x, ELEMENT, n, inc##x, 1), 0, inc##x
#define MATRIX(a, trans, rows, cols) upload_matrix(a, ELEMENT, layout, trans, rows, cols, ld##a), 0, ld##a
#define PLAIN(a, rows, cols) MATRIX(a, BLASTUNE_NO_TRANS, rows, cols)
#define BAND(runs, width) upload(a, ELEMENT, runs, lda, width), 0, lda
#define PACKED upload(a, ELEMENT, 1, 0, n * (n + 1) / 2), 0
#define ORDER (side == BLASTUNE_LEFT ? m : n)
#define CALL(routine, ...) finish(blastune_##routine(PRECISION, layout, __VA_ARGS__, queue, NULL))

#define X void *x, int incx
#define Y void *y, int incy
#define A void *a, int lda
#define B void *b, int ldb
#define C void *c, int ldc

void NAME(gemv)(int layout, int t, int m, int n, SCALAR alpha, A, X, SCALAR beta, Y) {
  const int plain = t == BLASTUNE_NO_TRANS;
  CALL(gemv, t, m, n, ADDRESS(alpha), PLAIN(a, m, n), VECTOR(x, plain ? n : m), ADDRESS(beta), VECTOR(y, plain ? m : n));
}
void NAME(gbmv)(int layout, int t, int m, int n, int kl, int ku, SCALAR alpha, A, X, SCALAR beta, Y) {
  const int plain = t == BLASTUNE_NO_TRANS;
  const int runs = layout == BLASTUNE_ROW_MAJOR ? MIN(m, n + kl) : MIN(n, m + ku);
  CALL(gbmv, t, m, n, kl, ku, ADDRESS(alpha), BAND(m && n ? runs : 0, kl + ku + 1),
       VECTOR(x, plain ? n : m), ADDRESS(beta), VECTOR(y, plain ? m : n));
}
void NAME(trmv)(int layout, int uplo, int t, int diag, int n, A, X) {
  CALL(trmv, uplo, t, diag, n, PLAIN(a, n, n), VECTOR(x, n));
}
void NAME(tbmv)(int layout, int uplo, int t, int diag, int n, int k, A, X) {
  CALL(tbmv, uplo, t, diag, n, k, BAND(n, k + 1), VECTOR(x, n));
}
void NAME(tpmv)(int layout, int uplo, int t, int diag, int n, void *a, X) {
  CALL(tpmv, uplo, t, diag, n, PACKED, VECTOR(x, n));
}
void NAME(trsv)(int layout, int uplo, int t, int diag, int n, A, X) {
  CALL(trsv, uplo, t, diag, n, PLAIN(a, n, n), VECTOR(x, n));
}
void NAME(tbsv)(int layout, int uplo, int t, int diag, int n, int k, A, X) {
  CALL(tbsv, uplo, t, diag, n, k, BAND(n, k + 1), VECTOR(x, n));
}
void NAME(tpsv)(int layout, int uplo, int t, int diag, int n, void *a, X) {
  CALL(tpsv, uplo, t, diag, n, PACKED, VECTOR(x, n));
}
void NAME(gemm)(int layout, int ta, int tb, int m, int n, int k, SCALAR alpha, A, B, SCALAR beta, C) {
  CALL(gemm, ta, tb, m, n, k, ADDRESS(alpha), MATRIX(a, ta, m, k), MATRIX(b, tb, k, n), ADDRESS(beta), PLAIN(c, m, n));
}
void NAME(symm)(int layout, int side, int uplo, int m, int n, SCALAR alpha, A, B, SCALAR beta, C) {
  CALL(symm, side, uplo, m, n, ADDRESS(alpha), PLAIN(a, ORDER, ORDER), PLAIN(b, m, n), ADDRESS(beta), PLAIN(c, m, n));
}
void NAME(syrk)(int layout, int uplo, int t, int n, int k, SCALAR alpha, A, SCALAR beta, C) {
  CALL(syrk, uplo, t, n, k, ADDRESS(alpha), MATRIX(a, t, n, k), ADDRESS(beta), PLAIN(c, n, n));
}
void NAME(syr2k)(int layout, int uplo, int t, int n, int k, SCALAR alpha, A, B, SCALAR beta, C) {
  CALL(syr2k, uplo, t, n, k, ADDRESS(alpha), MATRIX(a, t, n, k), MATRIX(b, t, n, k), ADDRESS(beta), PLAIN(c, n, n));
}
void NAME(trmm)(int layout, int side, int uplo, int t, int diag, int m, int n, SCALAR alpha, A, B) {
  CALL(trmm, side, uplo, t, diag, m, n, ADDRESS(alpha), MATRIX(a, t, ORDER, ORDER), PLAIN(b, m, n));
}
void NAME(trsm)(int layout, int side, int uplo, int t, int diag, int m, int n, SCALAR alpha, A, B) {
  CALL(trsm, side, uplo, t, diag, m, n, ADDRESS(alpha), MATRIX(a, t, ORDER, ORDER), PLAIN(b, m, n));
}

#if COMPLEX
void NAME(hemv)(int layout, int uplo, int n, SCALAR alpha, A, X, SCALAR beta, Y) {
  CALL(hemv, uplo, n, ADDRESS(alpha), PLAIN(a, n, n), VECTOR(x, n), ADDRESS(beta), VECTOR(y, n));
}
void NAME(hbmv)(int layout, int uplo, int n, int k, SCALAR alpha, A, X, SCALAR beta, Y) {
  CALL(hbmv, uplo, n, k, ADDRESS(alpha), BAND(n, k + 1), VECTOR(x, n), ADDRESS(beta), VECTOR(y, n));
}
void NAME(hpmv)(int layout, int uplo, int n, SCALAR alpha, void *a, X, SCALAR beta, Y) {
  CALL(hpmv, uplo, n, ADDRESS(alpha), PACKED, VECTOR(x, n), ADDRESS(beta), VECTOR(y, n));
}
void NAME(geru)(int layout, int m, int n, SCALAR alpha, X, Y, A) {
  CALL(ger, m, n, ADDRESS(alpha), VECTOR(x, m), VECTOR(y, n), PLAIN(a, m, n));
}
void NAME(gerc)(int layout, int m, int n, SCALAR alpha, X, Y, A) {
  CALL(gerc, m, n, ADDRESS(alpha), VECTOR(x, m), VECTOR(y, n), PLAIN(a, m, n));
}
void NAME(her)(int layout, int uplo, int n, REAL alpha, X, A) {
  CALL(her, uplo, n, &alpha, VECTOR(x, n), PLAIN(a, n, n));
}
void NAME(hpr)(int layout, int uplo, int n, REAL alpha, X, void *a) {
  CALL(hpr, uplo, n, &alpha, VECTOR(x, n), PACKED);
}
void NAME(her2)(int layout, int uplo, int n, SCALAR alpha, X, Y, A) {
  CALL(her2, uplo, n, ADDRESS(alpha), VECTOR(x, n), VECTOR(y, n), PLAIN(a, n, n));
}
void NAME(hpr2)(int layout, int uplo, int n, SCALAR alpha, X, Y, void *a) {
  CALL(hpr2, uplo, n, ADDRESS(alpha), VECTOR(x, n), VECTOR(y, n), PACKED);
}
void NAME(hemm)(int layout, int side, int uplo, int m, int n, SCALAR alpha, A, B, SCALAR beta, C) {
  CALL(hemm, side, uplo, m, n, ADDRESS(alpha), PLAIN(a, ORDER, ORDER), PLAIN(b, m, n), ADDRESS(beta), PLAIN(c, m, n));
}
void NAME(herk)(int layout, int uplo, int t, int n, int k, REAL alpha, A, REAL beta, C) {
  CALL(herk, uplo, t, n, k, &alpha, MATRIX(a, t, n, k), &beta, PLAIN(c, n, n));
}
void NAME(her2k)(int layout, int uplo, int t, int n, int k, SCALAR alpha, A, B, REAL beta, C) {
  CALL(her2k, uplo, t, n, k, ADDRESS(alpha), MATRIX(a, t, n, k), MATRIX(b, t, n, k), &beta, PLAIN(c, n, n));
}
#else
void NAME(symv)(int layout, int uplo, int n, SCALAR alpha, A, X, SCALAR beta, Y) {
  CALL(symv, uplo, n, ADDRESS(alpha), PLAIN(a, n, n), VECTOR(x, n), ADDRESS(beta), VECTOR(y, n));
}
void NAME(sbmv)(int layout, int uplo, int n, int k, SCALAR alpha, A, X, SCALAR beta, Y) {
  CALL(sbmv, uplo, n, k, ADDRESS(alpha), BAND(n, k + 1), VECTOR(x, n), ADDRESS(beta), VECTOR(y, n));
}
void NAME(spmv)(int layout, int uplo, int n, SCALAR alpha, void *a, X, SCALAR beta, Y) {
  CALL(spmv, uplo, n, ADDRESS(alpha), PACKED, VECTOR(x, n), ADDRESS(beta), VECTOR(y, n));
}
void NAME(ger)(int layout, int m, int n, SCALAR alpha, X, Y, A) {
  CALL(ger, m, n, ADDRESS(alpha), VECTOR(x, m), VECTOR(y, n), PLAIN(a, m, n));
}
void NAME(syr)(int layout, int uplo, int n, REAL alpha, X, A) {
  CALL(syr, uplo, n, &alpha, VECTOR(x, n), PLAIN(a, n, n));
}
void NAME(spr)(int layout, int uplo, int n, REAL alpha, X, void *a) {
  CALL(spr, uplo, n, &alpha, VECTOR(x, n), PACKED);
}
void NAME(syr2)(int layout, int uplo, int n, SCALAR alpha, X, Y, A) {
  CALL(syr2, uplo, n, ADDRESS(alpha), VECTOR(x, n), VECTOR(y, n), PLAIN(a, n, n));
}
void NAME(spr2)(int layout, int uplo, int n, SCALAR alpha, X, Y, void *a) {
  CALL(spr2, uplo, n, ADDRESS(alpha), VECTOR(x, n), VECTOR(y, n), PACKED);
}
#endif

#undef NAME
#undef PRECISION
#undef REAL
#undef COMPLEX
#undef SCALAR
#undef ADDRESS
