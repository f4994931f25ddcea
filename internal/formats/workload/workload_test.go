package workload

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/kernels"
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
	change := func(pairs ...string) string {
		for pair := range slices.Chunk(pairs, 2) {
			cltest.Replace(t, clean, pair[0], pair[1])
		}
		return strings.NewReplacer(pairs...).Replace(clean)
	}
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
		"loose header": change("op,precision,shape,trans,count", " op, precision, shape, trans, count "),
		"comments":     "# gemm,1x1x1\n" + clean + "# dot,f32,5\n",
		"numbers":      change("12000", "1.2E+04", "401408", `"401,408"`, ",5\n", ",5.0\n"),
		"repeats":      change("12000", "11000") + "op,precision,shape,trans,count\ngemm,f32,64x512x784,NT,1000\ndot,f32,0,,1\n",
		"sizes apart": "Layer,Routine,M,N,K,TransA,TransB,# calls\nin,sgemm,64,512,784,N,T,12000\nmid,dgemm,256,256,256,no,no,5\n" +
			"out,sgemv,10,512,,yes,,300\nstep,saxpy,,401408,-,,,2500\n",
		"typed": "gemm 64x512x784 NT 12000\ngemm  double 256×256×256 5\ngemv 10x512 T 300\n" + strings.Repeat("axpy 401408\n", 2500),
	} {
		w, err := read(strings.NewReader(text), Defaults{})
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
		if w, err := read(strings.NewReader(text), Defaults{}); err != nil || listing(w) != want {
			t.Errorf("%q: got %+v, %v", text, w, err)
		}
	}
}

func TestOtherToolsTablesGiveTheCallsThatTheyMean(t *testing.T) {
	for text, want := range map[string]string{
		"op,layout,m,n,k,transa,transb\nsgemm,col,30,5,11,T,N\nsgemm,row,30,5,11,T,N\n":  "gemm f32 5x30x11 NT × 1; gemm f32 30x5x11 TN × 1",
		"op,order,m,n,transa\ndgemv,CblasColMajor,30,5,CblasNoTrans\nzgemv,102,30,5,C\n": "gemv f64 5x30 TN × 1; gemv c128 5x30 RN × 1",
		"op,layout,shape,trans,uplo\ncgemm,F,4x4x9,CN,U\ncger,F,4x9,NR,\naxpy,F,9,,\n":   "gemm c64 4x4x9 NC+lower × 1; ger c64 9x4 RN × 1; axpy f32 9 × 1",
		"layout,M,N,K,lda,ldb,ldc,alpha\ncolumn-major,30,5,11,32,11,30,1\n":              "gemm f32 5x30x11 × 1",
		"layout,dtype,shape,trans\ncol,f16-f32-f32,30x5x11,TN+bias-per-row+relu\n":       "gemm f32-f16-f32 5x30x11 NT+bias-per-col+relu × 1",
		"m,n,k,lda,ldb,ldc\n30,5,11,11,5,5\n":                                            "gemm f32 30x5x11 × 1",
		"M,N,K,A Transpose,B Transpose,Time (msec),TERAFLOPS\n30,5,11,N,T,3,2\n":         "gemm f32 30x5x11 NT × 1",
		"m,n,k,a_t,b_t\n30,5,11,True,0.0\n30,5,11,C,-\n":                                 "gemm f32 30x5x11 TN × 2",
		"op,m,n,side,uplo,transa,diag\ndtrsm,8,4,R,L,T,U\n":                              "trsm f64 8x4 TN+lower+right+unit × 1",
		"name,op,m,n,k,transa,transb,calls\nhead,sgemm,8.0,9.0,7.0,N,N,5.0\n":            "gemm f32 8x9x7 × 5",
		",layer,m,n,k,transa\n0,N,8.0,9.0,7.0,N\n":                                       "gemm f32 8x9x7 × 1",
		"8.0,9.0,7.0\n": "gemm f32 8x9x7 × 1",
		"order,heads,shape,type\n1,12,8x9x7,attention\n":                      "gemm f32 8x9x7 × 1",
		"layer,shape\n#1,8x9x7\n#2 out,8x9x7\n":                               "gemm f32 8x9x7 × 2",
		"problem,calls\ngbmv f64 9x8x3 TN skew -2,4\ndgemm:8x9x7:batch=3,1\n": "gbmv f64 9x8x3 TN skew -2 × 4; gemm f64 8x9x7 batch 3 × 1",
		"problem,m,n,k\nencoder,8,9,7\n":                                      "gemm f32 8x9x7 × 1",
		"gemm f32 8x9x7 batch 3 split-tf32 20\ndgemm:8x9x7:NT\n":              "gemm f32 8x9x7 batch 3 split-tf32 × 20; gemm f64 8x9x7 NT × 1",
		"| op | shape |\n|---|:--|\n| dot | 9 |\n":                            "dot f32 9 × 1",
		"shape,count\n8x9x7,2\n\ufeffk,n,m\n7,9,8\n":                          "gemm f32 8x9x7 × 3",
	} {
		if w, err := read(strings.NewReader(text), Defaults{}); err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := listing(w); got != want {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

func TestWhatIsLeftOutOrAssumedIsNoted(t *testing.T) {
	for text, want := range map[string]string{
		"shape,owner\n4x4x4,vision\n":             `ignoring the columns ["owner"]`,
		"shape,count\n4x4x4,0\n4x0x4,1\n2x2x2,1":  "a size is 0: 2",
		"first,8,8,8\nname,m,n,k\nsecond,4,4,4\n": "line 1 stands above the header",
		"name,shape\n#main,8x8x8\nb,4x4x4\n":      "line 2 starts with #",
		"shape,count\n4x4x4,n/a\n":                "without a count",
		"shape,layout\n4x4x4,col\n8x8x8,\n":       "without a layout",
		"shape,dtype\n4x4x4,f16\n8x8x8,\n":        "without a precision",
		"m,n,k,transa\n1,2,3,T\n":                 "taken as row-major",
	} {
		if w, err := read(strings.NewReader(text), Defaults{}); err != nil || !strings.Contains(strings.Join(w.Notes, "\n"), want) {
			t.Errorf("%q: got %+v, %v; want %q", text, w, err, want)
		}
	}
}

func TestDefaultsFillInOnlyWhatARowLeavesOut(t *testing.T) {
	defaults := Defaults{Precisions: []kernels.Precision{kernels.F16, kernels.F32}, Math: kernels.SplitTF32}
	w, err := read(strings.NewReader("op,dtype,shape,math\ngemm,,1x2x3,\ndgemm,,4x5x6,\ngemm,f32,7x8x9,strict\n"), defaults)
	const want = "gemm f16 1x2x3 × 1; gemm f32 1x2x3 split-tf32 × 1; gemm f64 4x5x6 × 1; gemm f32 7x8x9 × 1"
	if err != nil || listing(w) != want || len(w.Notes) > 0 {
		t.Errorf("got %+v, %v", w, err)
	}
	w, err = read(strings.NewReader("dgemm 4x5x6"), defaults)
	if err != nil || len(w.Notes) != 2 || !strings.Contains(w.Notes[0], "--precision has no effect") {
		t.Errorf("got %+v, %v", w, err)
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
		"PK\x03\x04\x14\x00\"":                  "Excel workbook (.xlsx), an OpenDocument sheet (.ods) or another zip archive, not text: save the table as CSV",
		`{"blastune_trace":1,"calls":[{"op":"gemm","precision":"f32","shape":"1x2x3","trans":"NT","count":3}]}`: `call 1: json: unknown field "trans"`,
		"shape,activation\n4x4x4,relu\n":         `the column "activation" may change`,
		"shape,cuont\n4x4x4,9\n":                 `line 1: the column "cuont" may change the problem`,
		"B,m,n,k\n12,4,4,4\n":                    `the column "B" may change`,
		"shape,batch_size\n4x4x4,9\n":            `the column "batch_size" may change`,
		"shape,a_type\n4x4x4,f16_r\n":            `the column "a_type" may change`,
		"shape,is_col_major\n4x4x4,1\n":          `the column "is_col_major" may change`,
		"shape,type\n4x4x4,half\n":               `the column "type" holds "half"`,
		"shape,mode\n4x4x4,NT\n":                 `the column "mode" holds "NT"`,
		"shape,storage\n4x4x4,col\n":             `name it "layout"`,
		"shape,kernel\n4x4x4,dgemm\n":            `name it "op"`,
		"shape,count,\n4x4x4,1,500\n":            "column 3, which has no name, may change",
		"shape,layout\n4x4x4,C\n":                `line 2: the layout "C" is unknown or ambiguous`,
		"op,shape,uplo,layout\nsymv,4,U,col\n":   "line 2: the layout col is read for gemm",
		"m,n,k,lda\n30,5,11,30\n":                "line 2: lda is 30 and a row of that matrix holds 11",
		"m,n,k,ldb,layout\n30,5,11,5,col\n":      "line 2: ldb is 5, and the layout col needs at least 11",
		"m,n,k,transa\n1,2,3,X\n":                `line 2: the transa "X" is unknown`,
		"name,m,n,k,transa\na,1,2,3,N\nb,,,,N\n": "line 3: the row has no shape",
		"m,n,k\n1,2,3\n#REF!,2,3\n":              `line 3: the size "#REF!"`,
		"cols,rows,inner\n1,2,3\n":               "line 1: it looks like a header",
		"first,1,2,3\n4,5,6\n":                   `line 1: "first" is no routine`,
		strings.Repeat("x", maxLineSize+1):       "line 1 is longer",
		strings.Repeat("4x4x4\n", maxSize/5):     "larger than the limit",
	} {
		if _, err := read(strings.NewReader(text), Defaults{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(layers(f))
	f.Add("M;N;K\n1;2;3\n")
	f.Add("dgemm 8x8x8 TN 3\n")
	f.Fuzz(func(t *testing.T, text string) {
		w, err := read(strings.NewReader(text), Defaults{})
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
