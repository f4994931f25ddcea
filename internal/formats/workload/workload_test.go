package workload

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func listing(w *Workload) string {
	var lines []string
	for _, p := range w.Problems {
		lines = append(lines, fmt.Sprint(p, " × ", w.Calls[p]))
	}
	return strings.Join(lines, "; ")
}

func layers(tb testing.TB) string {
	tb.Helper()
	data, err := os.ReadFile("testdata/layers.csv")
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

func TestATableReadsTheSameHoweverItIsSaved(t *testing.T) {
	const want = "gemm f32 64x512x784 NT × 12000; gemm f64 256x256x256 × 5; gemv f32 10x512 TN × 300; axpy f32 401408 × 2500"
	clean := layers(t)
	change := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(change(",", "\t"))
	for name, text := range map[string]string{
		"clean":        clean,
		"BOM, CRLF":    "\ufeff" + change("\n", "\r\n"),
		"CR":           change("\n", "\r"),
		"semicolons":   "sep=;\n" + change(",", ";", "2500", "2.500", "12000", "12.000,00"),
		"UTF-16 tabs":  utf16,
		"upper case":   strings.ToUpper(clean),
		"blank rows":   "\n,,,,\n" + change("\n", "\n,,,,\n\n"),
		"title":        "Gemm shapes of the 7\" model, by size,,\nExported 2026\n" + clean,
		"spaces":       change(",", " , "),
		"loose header": strings.Replace(clean, "op,precision,shape,trans,count", " op, precision, shape, trans, count ", 1),
		"comments":     "# gemm,1x1x1\n" + clean + "# dot,f32,5\n",
		"numbers":      change("12000", "1.2E+04", "401408", `"401,408"`, ",5\n", ",5.0\n"),
		"repeats":      change("12000", "11000") + "op,precision,shape,trans,count\ngemm,f32,64x512x784,NT,1000\ndot,f32,0,,1\n",
		"sizes apart": "Layer,Routine,M,N,K,TransA,TransB,# calls\nin,sgemm,64,512,784,N,T,12000\nmid,dgemm,256,256,256,no,no,5\n" +
			"out,sgemv,10,512,,yes,,300\nstep,saxpy,,401408,-,,,2500\n",
		"typed": "gemm 64x512x784 NT 12000\ngemm  double 256×256×256 5\ngemv 10x512 T 300\n" + strings.Repeat("axpy 401408\n", 2500),
	} {
		w, err := read(strings.NewReader(text))
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := listing(w); got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestShortFormsAndTraces(t *testing.T) {
	for text, want := range map[string]string{
		"64x32x16\n8x8x8\n":                 "gemm f32 64x32x16 × 1; gemm f32 8x8x8 × 1",
		"M,N,K\n64,32,16":                   "gemm f32 64x32x16 × 1",
		"Shapes\n64,32,16\n":                "gemm f32 64x32x16 × 1",
		"Shape list\n64x32x16,3\n":          "gemm f32 64x32x16 × 3",
		"shape,batch\n4x4x4,1\n4x4x4,100\n": "gemm f32 4x4x4 × 1; gemm f32 4x4x4 batch 100 × 1",
		`{"blastune_trace":1,"calls":[{"op":"dot","precision":"f64","shape":"77","count":3}]}`: "dot f64 77 × 3",
	} {
		if w, err := read(strings.NewReader(text)); err != nil || listing(w) != want {
			t.Errorf("%q: got %+v, %v", text, w, err)
		}
	}
	if w, err := read(strings.NewReader("shape,cuont\n4x4x4,9\n")); err != nil || !strings.Contains(fmt.Sprint(w.Notes), "cuont") {
		t.Errorf("a misspelt column goes unnoticed: %+v, %v", w, err)
	}
}

func TestAnAmbiguousTableGetsTheLineAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      "no header and no row",
		"op,shape\n":                            "no call",
		"op;shape;count\n\ngemm;4x4x4;1.000\n":  `line 3: the count "1.000" is ambiguous`,
		"op,shape,count\ngemm,4x4x4,1,000\n":    `line 2: the cell "000" has no column`,
		"op,shape,count\ngemm,4x4x4,2.5\n":      `line 2: the count "2.5" is no whole number`,
		"layer,m,n,k\nTotal,1,2,3\n":            "line 2: \"Total\" marks a row of totals",
		"op,m,n,k\n,1,2,3\n":                    "line 2: the row names no routine",
		"op,shape,count\ngemm,,9\n":             "line 2: the row has no shape",
		"axpy,1000,5\n":                         "line 1: without a header its numbers could be sizes or a count",
		"shape\n64x64\n":                        "line 2: several routines take the shape 64x64",
		"op,precision,shape\nsgemm,f64,4x4x4\n": "line 2: sgemm is in f32",
		"shape,count,calls\n4x4x4,1,2\n":        `line 1: the columns "count" and "calls" mean the same`,
		"op,shape\ngemm,4x4\n":                  "line 2: shape \"4x4\" does not suit gemm",
		"gemm,4x4xx4\ngemm,8x8x8\n":             `line 1: "4x4xx4" is no routine`,
		"gemmm,4x4x4\ngemm,8x8x8\n":             `line 1: "gemmm" is no routine`,
		"op,shape\ngemm,\"4x4x4\n":              "line 2",
		strings.Repeat("x", maxLineSize+1):      "line 1 is longer",
		strings.Repeat("4x4x4\n", maxSize/5):    "larger than the limit",
	} {
		if _, err := read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(layers(f))
	f.Add("M;N;K\n1;2;3\n")
	f.Add("dgemm 8x8x8 TN 3\n")
	f.Fuzz(func(t *testing.T, text string) {
		w, err := read(strings.NewReader(text))
		if err != nil {
			return
		}
		for _, p := range w.Problems {
			if err := p.Validate(); err != nil || w.Calls[p] <= 0 {
				t.Errorf("accepted %v with %g calls: %v", p, w.Calls[p], err)
			}
		}
	})
}
