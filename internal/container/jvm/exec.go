// Package jvm hands a container over to Java, with a shim that replays the held task, and
// records in a journal what ran where. The shim is in package jars.
package jvm

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/tezling/tezling/internal/base/limits"
	"github.com/tezling/tezling/internal/container/jars"
	"github.com/tezling/tezling/yarn"
)

const shimClass = "io.github.tezling.HandOver"

// Exec replaces the process with the JVM that the AM asked for. It returns only
// if that fails.
func Exec(command []string) error { return replace(command, os.Environ()) }

// HandOver is like [Exec], but the JVM first runs a task that the AM has already
// handed out: a ContainerTask, which holds secrets, with the code of its reason.
// Dir is a directory that only the user can read.
func HandOver(launch *yarn.Launch, dir string, task []byte, code string) error {
	jar, held := filepath.Join(dir, "shim.jar"), filepath.Join(dir, "task")
	err := errors.Join(os.WriteFile(jar, jars.Shim, 0o600), os.WriteFile(held, task, 0o600))
	if err == nil {
		options, env := withJar(launch.JVMOptions, os.Environ(), jar)
		err = replace(slices.Concat([]string{launch.Java}, options, []string{shimClass, held, code}, launch.Arguments), env)
	}
	return errors.Join(err, os.RemoveAll(dir))
}

// withJar appends a jar to the class path that the JVM will use: that of its
// last such option, or else that of the environment.
func withJar(options, env []string, jar string) (newOptions, newEnv []string) {
	options, env = slices.Clone(options), slices.Clone(env)
	for i, option := range slices.Backward(options) {
		if strings.HasPrefix(option, "--class-path=") || strings.HasPrefix(option, "-Djava.class.path=") ||
			i > 0 && slices.Contains([]string{"-cp", "-classpath", "--class-path"}, options[i-1]) {
			options[i] += ":" + jar
			return options, env
		}
	}
	if i := slices.IndexFunc(env, func(v string) bool { return strings.HasPrefix(v, "CLASSPATH=") }); i >= 0 {
		env[i] += ":" + jar
		return options, env
	}
	return options, append(env, "CLASSPATH=.:"+jar)
}

func replace(command, env []string) error {
	path, err := exec.LookPath(command[0])
	if err == nil {
		err = limits.WithUsualTimers(func() error { return syscall.Exec(path, command, env) })
	}
	return fmt.Errorf("starting the JVM: %w", err)
}
