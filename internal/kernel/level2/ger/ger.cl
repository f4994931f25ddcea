{{template "band.cl" .}}
// A[i,j] += X_LEFT(i)·RIGHT(y, j) and, if `two` is set, Y_LEFT(i)·RIGHT(x, j), in blocks
// of height×width elements, `across` to a row. A Hermitian diagonal stays real.
#define GER_PARAMS BAND, int m, int n, int height, int width, int across, int two, int hermitian, int conj_left, int conj_right, \
              num alpha, CONST_VECTOR(x), CONST_VECTOR(y)
#define X_LEFT(i) mul(alpha, conj_if(*ITEM(x, i), conj_left))
#define Y_LEFT(i) mul(conj_if(alpha, hermitian), conj_if(*ITEM(y, i), conj_left))
#define RIGHT(x, j) conj_if(*ITEM(x, j), conj_right)
