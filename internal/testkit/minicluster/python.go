package minicluster

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

// Python returns a Python that has a package from PyPI. It keeps its environment in .cache.
func Python(ctx context.Context, name, version string) (string, error) {
	venv := filepath.Join(Root(), ".cache", name+"-"+version)
	python := filepath.Join(venv, "bin", "python")
	if exec.CommandContext(ctx, python, "-I", "-c", "import "+name).Run() == nil {
		return python, nil
	}
	for _, words := range [][]string{
		{"python3", "-m", "venv", "--clear", venv},
		{python, "-m", "pip", "install", "--only-binary=:all:", name + "==" + version},
	} {
		if out, err := exec.CommandContext(ctx, words[0], words[1:]...).CombinedOutput(); err != nil {
			return "", fmt.Errorf("installing %s, which needs python3 with venv: %s: %w\n%s", name, strings.Join(words, " "), err, out)
		}
	}
	return python, nil
}

// DuckDBVersion is the release that tests and benchmarks get from [Python].
const DuckDBVersion = "2.0.1"
