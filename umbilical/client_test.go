package umbilical_test

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/testkit/fakeam"
	"github.com/tezling/tezling/internal/testkit/ipctest"
	"github.com/tezling/tezling/umbilical"
)

func TestNextTask(t *testing.T) {
	for _, protection := range []string{"authentication", "integrity", "privacy"} {
		t.Run(protection, func(t *testing.T) {
			am := fakeam.Start(t, map[string]string{"hadoop.rpc.protection": protection})
			am.Intercept(func(fakeam.Call) error {
				if len(am.Calls("getTask")) == 3 {
					am.Assign(sampleTask())
					am.DismissWhenIdle()
				}
				return nil
			})
			client := am.Dial()
			task, err := client.NextTask(t.Context())
			check(t, err)
			same(t, sampleTask(), *task)
			if _, err := client.NextTask(t.Context()); !errors.Is(err, umbilical.ErrDismissed) {
				t.Errorf("got %v, want a dismissal", err)
			}
		})
	}
}

func TestGetTaskIsNeverRepeated(t *testing.T) {
	am := fakeam.Start(t, nil)
	am.Assign(umbilical.Task{})
	am.Intercept(func(fakeam.Call) error { return fakeam.ErrDropReply })
	_, err := am.Dial().NextTask(t.Context())
	mentions(t, err, "call getTask on the AM at "+am.Address)
	same(t, 1, len(am.Calls("getTask")))
}

func TestNextTaskEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := fakeam.Start(t, nil).Dial().NextTask(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestDialErrors(t *testing.T) {
	for _, c := range []struct{ key, value, want string }{
		{"hadoop.rpc.protection", "privacy", "(try 1)"},
		{"hadoop.rpc.protection", "secret", `hadoop.rpc.protection: "secret"`},
		{interval, "soon", interval},
	} {
		o := fakeam.Start(t, nil).Options()
		o.Config = conf.New(map[string]string{c.key: c.value})
		_, err := umbilical.Dial(t.Context(), o)
		mentions(t, err, c.want)
	}
}

func TestDialWaitsForTheAM(t *testing.T) {
	am := fakeam.Start(t, nil)
	am.Stop()
	var dialling sync.WaitGroup
	defer dialling.Wait()
	dialling.Go(func() {
		client, err := umbilical.Dial(t.Context(), am.Options())
		if err != nil {
			t.Error(err)
			return
		}
		_ = client.Close()
	})
	time.Sleep(30 * time.Millisecond)
	ipctest.Start(t, ipctest.Options{Address: am.Address, Identifier: am.Token.Identifier, Password: am.Token.Password})
}
