package launch

import (
	"syscall"
	"testing"

	"github.com/tezling/tezling/umbilical"
	"github.com/tezling/tezling/yarn"
)

func TestNativeTasksAdmitTheGroup(t *testing.T) {
	c := &container{Launch: &yarn.Launch{LogDir: t.TempDir()}}
	for inherited, want := range map[int]int{0o077: 0o027, 0o022: 0o022, 0o002: 0o002} {
		before := syscall.Umask(inherited)
		c.accept(&umbilical.Task{})
		if got := syscall.Umask(before); got != want {
			t.Errorf("the umask %03o became %03o, want %03o", inherited, got, want)
		}
	}
}
