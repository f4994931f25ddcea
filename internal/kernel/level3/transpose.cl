{{template "level3.cl" .}}
// Of a, all is moved if `side` is 0, the upper triangle if it is 1, and the lower if −1.
// `straight` and `turned` are 0 for no copy, or else the sign of its imaginary parts.
#define MOVE_PARAMS int rows, int cols, const __global elem* restrict a, long a_at, long lda, \
    __global elem* restrict b, long b_at, long ldb, int side, int straight, int turned
#define MOVED(i, j) ((i) < rows && (j) < cols && side * ((j) - (i)) >= 0)
#define STRAIGHT(v, i, j) ({{if .Complex}}(i) == (j) && straight == -turned ? REAL(v) : {{end}}FLIP(v, straight < 0))
// The straight copy has written the diagonal.
#define TURNS(i, j) (turned && !(straight && (i) == (j)))
