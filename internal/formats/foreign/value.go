package foreign

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
)

// object is a JSON object whose values have no fixed type.
type object map[string]json.RawMessage

// text returns a string's content, or any other value as compact JSON. Null and
// a missing value are empty.
func text(raw json.RawMessage) string {
	if len(raw) == 0 {
		return ""
	}
	if raw[0] >= '0' && raw[0] <= '9' {
		return string(raw)
	}
	var s string
	if json.Unmarshal(raw, &s) == nil {
		return s
	}
	var compact bytes.Buffer
	_ = json.Compact(&compact, raw) // the decoder has checked raw
	return compact.String()
}

func number(s string) (float64, bool) {
	x, err := strconv.ParseFloat(s, 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, false
	}
	return x, true
}

// integer also takes 16.0, which is how some writers spell 16.
func integer(s string) (int, bool) {
	if n, err := strconv.Atoi(s); err == nil {
		return n, true
	}
	x, ok := number(s)
	return int(x), ok && x == math.Trunc(x) && math.Abs(x) <= math.MaxInt32
}

// setTime takes a time, or the cause of a failure written in its place.
func (t *trial) setTime(raw json.RawMessage) {
	s := text(raw)
	var ok bool
	if t.time, ok = number(s); !ok {
		t.failure = s
	}
}

// numbers returns a list of numbers, or nil for anything else: failed trials
// hold placeholders there.
func numbers(raw json.RawMessage) []float64 {
	var list []float64
	if json.Unmarshal(raw, &list) == nil {
		return list
	}
	// Some writers quote their numbers.
	var quoted []float64
	if json.Unmarshal(bytes.ReplaceAll(raw, []byte(`"`), nil), &quoted) != nil {
		return nil
	}
	return quoted
}
