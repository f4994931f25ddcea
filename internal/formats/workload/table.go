package workload

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

const (
	// maxTitleLines is how far down the header or the first call may stand.
	maxTitleLines = 100
	maxLineSize   = 64 << 10
)

// separators are tried in this order. A space is for tables that were typed.
var separators = []rune{',', ';', '\t', '|', ' '}

func (w *Workload) addTable(text string) error {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	number, separator, headed := 0, rune(0), false
	for line := range strings.Lines(text) {
		if number++; len(line) > maxLineSize {
			return fmt.Errorf("line %d is longer than the limit of %d KiB: %s", number, maxLineSize>>10, layout)
		}
		if separator == 0 && number <= maxTitleLines {
			separator, headed = separatorOf(line)
		}
	}
	if separator == 0 {
		return errors.New("it is no trace, and has no header and no row with a shape: " + layout)
	}
	return w.addRows(newReader(text, separator), headed)
}

// separatorOf gives the separator under which a line is the first of a table, or 0,
// and says whether that line is a header.
func separatorOf(line string) (separator rune, headed bool) {
	most := 0
	for _, s := range separators {
		cells, _ := nextRow(newReader(line, s)) // a malformed line starts no table
		h, isHeader := headerOf(cells)
		prose := s == ' ' && isHeader && len(h.ignored()) > 0
		if known := recognised(cells); known > most && !prose {
			separator, headed, most = s, isHeader, known
		}
	}
	return separator, headed
}

// recognised counts the known cells of a header or a call, and is 0 for a title.
func recognised(cells []string) int {
	if h, ok := headerOf(cells); ok {
		return len(filled(cells)) - len(h.ignored())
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

// nextRow skips blank rows and comments, and trims the cells.
func nextRow(r *csv.Reader) ([]string, error) {
	for {
		cells, err := r.Read()
		if err != nil {
			return nil, err
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		if len(filled(cells)) > 0 && (!strings.HasPrefix(cells[0], "#") || isHeader(cells)) {
			return cells, nil
		}
	}
}

// addRows skips titles: all before a header, or what has no look of a call.
func (w *Workload) addRows(r *csv.Reader, headed bool) error {
	var h header
	for started := false; ; {
		cells, err := nextRow(r)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case !started && errors.Is(err, csv.ErrBareQuote):
			continue
		case err != nil:
			return fmt.Errorf("%w: mend the quotes there", err)
		}
		if started = started || recognised(cells) > 0 || !headed && resemblesCall(cells); !started {
			continue
		}
		if next, ok := headerOf(cells); ok {
			err = w.takeHeader(&h, next)
		} else {
			err = w.addRow(h, cells)
		}
		if err != nil {
			line, _ := r.FieldPos(0)
			return fmt.Errorf("line %d: %w", line, err)
		}
	}
}

func (w *Workload) takeHeader(h *header, next header) error {
	if ignored := next.ignored(); len(ignored) > 0 && *h == nil {
		w.Notes = append(w.Notes, fmt.Sprintf("ignoring the columns %q", ignored))
	}
	*h = next
	return next.check()
}

func (w *Workload) addRow(h header, cells []string) error {
	split := guessRow
	if h != nil {
		split = h.row
	}
	r, err := split(cells)
	if err != nil {
		return err
	}
	p, calls, err := r.parse()
	if err != nil {
		return err
	}
	return w.add(p, calls)
}
