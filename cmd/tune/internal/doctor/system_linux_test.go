package doctor

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/blastune/blastune/internal/cltest"
)

func TestDriverThatDoesNotLoad(t *testing.T) {
	if !cltest.InChild(t) {
		cltest.Rerun(t, cltest.NoDriverEnv(t)...)
		return
	}
	write(t, filepath.Join(os.Getenv("OCL_ICD_VENDORS"), "gone.icd"), "libgone.so.1\n")
	write(t, filepath.Join(os.Getenv("OCL_ICD_VENDORS"), "empty.icd"), "")
	findings := checkDrivers()
	expect(t, findings, OK, "library loads")
	expect(t, findings, Failed, "no OpenCL driver", "pocl-opencl-icd")
	expect(t, findings, Warning, "gone.icd", "libgone.so.1")
	expect(t, findings, Warning, "empty.icd")
}

func TestLoaderThatDoesNotLoad(t *testing.T) {
	if !cltest.InChild(t) {
		dir := t.TempDir()
		write(t, filepath.Join(dir, "libOpenCL.so.1"), "")
		write(t, filepath.Join(dir, "libOpenCL.so"), "")
		cltest.Rerun(t, "LD_LIBRARY_PATH="+dir)
		return
	}
	expect(t, checkDrivers(), Failed, "does not load", "ocl-icd-libopencl1")
}

func TestGPUWithoutADriver(t *testing.T) {
	dev := t.TempDir()
	if findings := checkUnusedGPU(dev); len(findings) > 0 {
		t.Errorf("without a GPU: %+v", findings)
	}
	write(t, filepath.Join(dev, "nvidiactl"), "")
	expect(t, checkUnusedGPU(dev), Warning, "nvidia.icd")
}
