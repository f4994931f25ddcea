{{template "level3.cl" .}}
// Of a, all is moved if `side` is 0, the upper triangle if it is 1, and the lower if −1.
// `straight` and `transposed` are 0 for no copy, or else the sign of its imaginary parts.
#define COPY_PARAMS int rows, int cols, const __global elem* restrict a, long a_offset, long lda, \
    __global elem* restrict b, long b_offset, long ldb, int side, int straight, int transposed
#define COPIED(i, j) ((i) < rows && (j) < cols && side * ((j) - (i)) >= 0)
#define STRAIGHT(v, i, j) ({{if .Complex}}(i) == (j) && straight == -transposed ? REAL(v) : {{end}}conj_if(v, straight < 0))
// The straight copy has written the diagonal.
#define TRANSPOSES(i, j) (transposed && !(straight && (i) == (j)))
