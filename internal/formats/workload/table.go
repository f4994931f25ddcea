package workload

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/blastune/blastune/kernels"
)

const (
	// maxTitleLines is how far down the header or the first call may stand.
	maxTitleLines = 100
	maxLineSize   = 64 << 10
)

// separators are tried in this order. A space is for tables that were typed.
var separators = []rune{',', ';', '\t', '|', ' '}

// A line is a row of the file that is not blank.
type line struct {
	number int
	cells  []string
}

func (l line) wrap(err error) error { return fmt.Errorf("line %d: %w", l.number, err) }

// addTable reads titles, then calls, which a header may precede. A later header holds
// for the lines under it, so tables can be joined with cat.
func (r *reader) addTable(text string) error {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "").Replace(text)
	separator, first, err := findStart(text)
	if err != nil {
		return err
	}
	lines, err := splitLines(text, separator, first)
	if err != nil {
		return err
	}
	start := slices.IndexFunc(lines, func(l line) bool { return l.number >= first })
	if start < 0 {
		return errors.New("a title opens a quote that runs over the table: mend the quotes")
	}
	if err := r.skipTitles(lines[:start], lines[start]); err != nil {
		return err
	}
	var h header
	for lines = lines[start:]; len(lines) > 0; {
		top := lines[0]
		if next, ok := headerOf(top.cells); ok {
			h, lines = next, lines[1:]
		}
		end := slices.IndexFunc(lines, h.endsAt)
		if end < 0 {
			end = len(lines)
		}
		if err := r.addSection(top, h, lines[:end]); err != nil {
			return err
		}
		lines = lines[end:]
	}
	return nil
}

// endsAt reports whether a line is the next header. Under a header, a line that names
// just one field is more likely a call that lacks its sizes.
func (h header) endsAt(l line) bool {
	next, ok := headerOf(l.cells)
	return ok && (h.known() <= 1 || next.known() > 1)
}

// findStart gives the separator, and the number of the first line that is a header or a call.
func findStart(text string) (separator rune, first int, err error) {
	number := 0
	for line := range strings.Lines(text) {
		if number++; len(line) > maxLineSize {
			return 0, 0, fmt.Errorf("line %d is longer than the limit of %d KiB: %s", number, maxLineSize>>10, howToWrite)
		}
		if separator == 0 && number <= maxTitleLines {
			separator, first = separatorOf(line), number
		}
	}
	if separator == 0 {
		return 0, 0, errors.New("it is no trace, and has no header and no row with a shape: " + howToWrite)
	}
	return separator, first, nil
}

// separatorOf gives the separator under which a line is the first of a table, or 0.
func separatorOf(line string) (separator rune) {
	most := 0
	for _, s := range separators {
		cells, _ := readCells(newReader(line, s)) // a malformed line starts no table
		h, isHeader := headerOf(cells)
		prose := s == ' ' && isHeader && len(h.unknownNames()) > 0
		if known := recognised(cells); known > most && !prose {
			separator, most = s, known
		}
	}
	return separator
}

// recognised counts the known cells of a header or a call, and is 0 for a title.
func recognised(cells []string) int {
	if h, ok := headerOf(cells); ok {
		return len(filled(cells)) - len(h.unknownNames())
	}
	if r, err := guessRow(cells); r.hasShape() && (err == nil || errors.Is(err, errAmbiguous)) {
		return len(filled(cells))
	}
	return 0
}

func filled(cells []string) []string {
	return slices.DeleteFunc(slices.Clone(cells), func(c string) bool { return c == "" })
}

func newReader(text string, separator rune) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = separator, -1, separator != '\t'
	return r
}

func readCells(r *csv.Reader) ([]string, error) {
	cells, err := r.Read()
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	return cells, err
}

// ruleLine matches the dashes under the header of a Markdown table.
var ruleLine = regexp.MustCompile(`^:?-{2,}:?$`)

// splitLines drops blank lines. Titles and comments may hold stray quotes.
func splitLines(text string, separator rune, first int) (lines []line, err error) {
	raw := strings.Split(text, "\n")
	for r := newReader(text, separator); ; {
		cells, err := readCells(r)
		malformed, _ := errors.AsType[*csv.ParseError](err)
		switch {
		case errors.Is(err, io.EOF):
			return lines, nil
		case malformed != nil && malformed.StartLine == malformed.Line && (malformed.Line < first || strings.HasPrefix(raw[malformed.Line-1], "# ")):
		case err != nil:
			return nil, fmt.Errorf("%w: mend the quotes there", err)
		case !all(filled(cells), ruleLine.MatchString):
			number, _ := r.FieldPos(0)
			lines = append(lines, line{number, cells})
		}
	}
}

// isComment reports whether a line starts with #, unless that is a label such as "#1" or
// a spreadsheet's error such as "#REF!".
func (l line) isComment() bool {
	return strings.HasPrefix(l.cells[0], "#") && !hashCell.MatchString(l.cells[0])
}

var hashCell = regexp.MustCompile(`^#(\d+( .*)?|N/A|[A-Z/0]+[!?]|##+)$`)

// skipTitles makes sure that nothing above the table's first line is a part of it.
func (r *reader) skipTitles(titles []line, first line) error {
	_, headed := headerOf(first.cells)
	for i, title := range titles {
		width := len(filled(title.cells))
		switch {
		case title.isComment():
		case resemblesCall(title.cells) && headed:
			r.note("line %d stands above the header, and is taken as a title", title.number)
		case resemblesCall(title.cells):
			_, err := guessRow(title.cells)
			return title.wrap(cmp.Or(err, errNoShape))
		case !headed && i == len(titles)-1 && width > 1 && width == len(filled(first.cells)):
			return title.wrap(fmt.Errorf("it looks like a header, but names no shape and no sizes: use the names %s", ownNames()))
		}
	}
	return nil
}

// addSection adds the lines under one header, which stands at top. h is nil if there is none.
func (r *reader) addSection(top line, h header, lines []line) error {
	var calls []line
	for _, l := range lines {
		if !l.isComment() {
			calls = append(calls, l)
		} else if len(h) > 0 && h[0].field == unknown && len(l.cells) == len(h) {
			r.note("line %d starts with #, and is taken as a comment", l.number)
		}
	}
	split := guessRow
	if h != nil {
		split = h.row
		if err := r.checkHeader(h, calls); err != nil {
			return top.wrap(err)
		}
	}
	for _, l := range calls {
		call, err := split(l.cells)
		if err == nil {
			err = r.addCall(call)
		}
		if err != nil {
			return l.wrap(err)
		}
		r.noteBlanks(h, call)
	}
	return nil
}

// noteBlanks tells of empty cells that a spreadsheet's user may have meant as "the same
// as above", or that a merged cell has left.
func (r *reader) noteBlanks(h header, call row) {
	routine, implied, _ := kernels.ParseRoutine(cmp.Or(call[op], string(kernels.Gemm)), "") // addCall has checked it
	if h.has(count) && call[count] == "" {
		r.note("a row without a count is taken as one call")
	}
	if h.has(layout) && call[layout] == "" && routine.Level() > 1 {
		r.note("a row without a layout is taken as row-major")
	}
	if h.has(precision) && call[precision] == "" && implied == "" && len(r.defaults.Precisions) == 0 {
		r.note("a row without a precision is taken as f32")
	}
}

func (r *reader) checkHeader(h header, calls []line) error {
	h.identifyByValues(calls)
	if err := h.checkDuplicates(); err != nil {
		return err
	}
	if names := h.unknownNames(); len(names) > 0 {
		r.note("ignoring the columns %q", names)
	}
	// These names come from the BLAS's own interface, whose callers are mostly column-major.
	if h.has(sizeM) && h.has(transA, transB) && !h.has(layout) {
		r.note(`the calls are taken as row-major; for cuBLAS's or Fortran's, add a column "layout" with col`)
	}
	return h.checkUnknown(calls)
}
