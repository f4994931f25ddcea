package report

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/blastune/blastune/internal/analysis/study"
	"github.com/blastune/blastune/kernels"
)

// kernelCommand gives the "tune kernel" command for a variant, with the flags at its
// end, or "" if none can reach it. The search may be nil.
func kernelCommand(c *study.Case, s *study.Search, v kernels.Variant, flags ...string) string {
	words := []string{"tune", "kernel"}
	switch {
	case s != nil && study.Foreign(s.Run):
		return ""
	case c.Costed():
		words = append(words, problemWord(c.Problem))
	case s == nil || len(flagsNamed("--spec", s.Run.Command)) == 0 || strings.HasPrefix(string(c.Problem.Op), "-"):
		return ""
	default:
		words = append(append(words, string(c.Problem.Op)), flagsNamed("--spec", s.Run.Command)...)
		if c.Problem.Shape.Rank() > 0 {
			words = append(words, "--shape", c.Problem.Shape.String())
		}
	}
	if s != nil {
		words = append(words, "--device", strconv.Itoa(s.Run.DeviceIndex))
	}
	const longest = 4000
	if line := shellLine(append(append(words, "--variant", v.String()), flags...)); len(line) <= longest {
		return line
	}
	return ""
}

// problemWord writes a problem without spaces, so that a shell needs no quotes.
func problemWord(p kernels.Problem) string {
	return strings.NewReplacer("batch ", "batch=", "skew ", "skew=", " ", ":").Replace(p.String())
}

// flagsNamed picks a flag, with its values, from a command line.
func flagsNamed(name string, command []string) (flags []string) {
	for i, word := range command {
		if value, joined := strings.CutPrefix(word, name+"="); joined {
			flags = append(flags, name, value)
		} else if word == name && i+1 < len(command) {
			flags = append(flags, word, command[i+1])
		}
	}
	return flags
}

// runFlags repeats the conditions of a search.
func runFlags(s *study.Search) []string {
	flags := append([]string{"--run"}, flagsNamed("--timeout", s.Run.Command)...)
	if s.Run.ColdCache {
		flags = append(flags, "--cold")
	}
	if s.Run.OutOfOrder {
		flags = append(flags, "--out-of-order")
	}
	return flags
}

var plainWord = regexp.MustCompile(`^[\w./:,+-][\w./:,+=-]*$`)

// shellLine quotes words for a POSIX shell.
func shellLine(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(strings.ReplaceAll(clip(word, len(word)), "\n", " "), "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
