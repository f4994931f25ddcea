// TOUCHED says whether an element of the output is part of the result.
#define TOUCHED(row, col) {{if .Upper}}((row) <= (col)){{else if .Lower}}((row) >= (col)){{else}}1{{end}}
// ANY_TOUCHED and ALL_TOUCHED say so of a block, by its extreme corners.
#define ANY_TOUCHED(row, col, rows, cols) (TOUCHED(row, (col) + (cols) - 1) || TOUCHED((row) + (rows) - 1, col))
#define ALL_TOUCHED(row, col, rows, cols) (TOUCHED(row, (col) + (cols) - 1) && TOUCHED((row) + (rows) - 1, col))
