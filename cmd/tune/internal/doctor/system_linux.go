package doctor

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/ebitengine/purego"
)

// checkSystem looks for drivers and GPUs that the loader passes over in silence.
func checkSystem(hasGPU bool) []Finding {
	findings := checkRegistrations(cmp.Or(os.Getenv("OCL_ICD_VENDORS"), "/etc/OpenCL/vendors"))
	if !hasGPU {
		findings = append(findings, checkUnusedGPU("/dev")...)
	}
	return findings
}

func checkRegistrations(dir string) (findings []Finding) {
	entries, _ := os.ReadDir(dir) // the loader has found no driver there either
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".icd" {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		if err := loadRegistered(path); err != nil {
			findings = append(findings, warning("drivers", fmt.Sprintf("%s names no library that loads: %v", path, err),
				"install that driver again, or remove the file"))
		}
	}
	return findings
}

// loadRegistered opens the library that an .icd file names, as the loader has.
func loadRegistered(path string) error {
	const maxPath = 4096
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(f, maxPath))
	if err != nil {
		return err
	}
	name := strings.TrimSuffix(string(text), "\n")
	if name == "" || strings.ContainsRune(name, 0) {
		return fmt.Errorf("%q is no library's name", name)
	}
	_, err = purego.Dlopen(name, purego.RTLD_LAZY|purego.RTLD_LOCAL)
	return err
}

// checkUnusedGPU looks in dev for a GPU, when OpenCL lists none.
func checkUnusedGPU(dev string) []Finding {
	for _, gpu := range []struct{ file, fix string }{
		{"nvidiactl", "install NVIDIA's OpenCL driver; in a container, register it: " +
			"echo libnvidia-opencl.so.1 > /etc/OpenCL/vendors/nvidia.icd"},
		{"kfd", "install AMD's OpenCL driver (rocm-opencl-icd), and join the group render"},
		{"dri/renderD128", "install the GPU's OpenCL driver (intel-opencl-icd or mesa-opencl-icd), and join the group render"},
	} {
		path := filepath.Join(dev, gpu.file)
		if _, err := os.Stat(path); err == nil {
			return []Finding{warning("drivers", path+" shows a GPU, but no OpenCL driver offers it", gpu.fix)}
		}
	}
	return nil
}
