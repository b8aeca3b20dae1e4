package child

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/limits"
	"github.com/tezling/tezling/internal/base/panics"
	"github.com/tezling/tezling/umbilical"
)

// HandOver is the error with which [Run] ends at a task for the JVM. Nothing has
// been done for that task, and the AM is still waiting for its first event.
type HandOver struct {
	Task *umbilical.Task
	ipo.Unsupported
}

func (h *HandOver) Error() string { return "the task needs the JVM: " + h.Reason }

// decide makes the attempt ready to run, or ends it. It returns a *HandOver, or
// an error for which the container must exit.
func (a *attempt) decide(ctx context.Context) error {
	if wish := a.wayOut(); wish != nil && a.container.HasJVM {
		return &HandOver{a.spec, *wish}
	}
	obstacle := a.container.Obstacle
	if obstacle == nil {
		obstacle = a.findLimits()
	}
	if obstacle == nil {
		obstacle = a.build()
	}
	if obstacle == nil {
		obstacle = a.safetyNet()
	}
	if obstacle == nil {
		err := a.container.AM.Hold(ctx, a.spec, func(ctx context.Context, peek umbilical.Peek) {
			obstacle = panics.Catch(func() error { return a.examine(ctx, peek) })
		})
		if err != nil {
			return err
		}
	}
	if obstacle == nil {
		a.accepted = true
		return nil
	}

	reason, unsupported := errors.AsType[*ipo.Unsupported](obstacle)
	switch {
	case a.mayHandOver() && unsupported:
		return &HandOver{a.spec, ipo.Unsupported{Code: reason.Code, Reason: obstacle.Error()}}
	case a.mayHandOver():
		// Java may well cope with it, and otherwise fails in its own words.
		return &HandOver{a.spec, ipo.Unsupported{Code: ipo.ReasonError, Reason: obstacle.Error()}}
	case unsupported && a.strict():
		obstacle = fmt.Errorf("%w: tezling.strict forbids the JVM, but %w (%s)", ipo.ErrFatal, obstacle, reason.Code)
	case unsupported:
		obstacle = fmt.Errorf("%w: this container cannot become a JVM, but %w (%s)", ipo.ErrFatal, obstacle, reason.Code)
	}
	a.end(system, obstacle)
	return nil
}

// takeChoices lets a processor's own settings, if its payload is such, choose between Go and the JVM, and its threads.
// What a user sets for one query of Hive reaches a task only there.
func takeChoices(settings *conf.Conf, payload []byte) {
	own, err := conf.WithPayload(nil, payload)
	if err != nil {
		return
	}
	for _, key := range []string{conf.EnabledKey, conf.UserEnabledKey, "tezling.strict", "tezling.jvm.vertices", maxNativeKey, limits.ThreadsKey, limits.HiveCoresKey} {
		if value, ok := own.Lookup(key); ok {
			settings.Set(key, value)
		}
	}
}

func (a *attempt) strict() bool { return a.settings.Bool("tezling.strict", false) }

// mayHandOver reports whether the JVM gets the task if Go meets an obstacle.
func (a *attempt) mayHandOver() bool { return a.container.HasJVM && !a.strict() }

// wayOut returns the user's own reason to leave the attempt to Java, if any.
func (a *attempt) wayOut() *ipo.Unsupported {
	switch limit := a.settings.Int(maxNativeKey, 0); {
	case a.settings.SwitchedOffBy() != "":
		return &ipo.Unsupported{Code: ipo.ReasonDisabled, Reason: a.settings.SwitchedOffBy() + " is false"}
	case slices.Contains(a.settings.Strings("tezling.jvm.vertices"), a.spec.VertexName):
		return &ipo.Unsupported{Code: ipo.ReasonListedVertex, Reason: "tezling.jvm.vertices lists " + a.spec.VertexName}
	case limit > 0 && a.spec.Attempt.Attempt >= limit:
		return &ipo.Unsupported{Code: ipo.ReasonLaterAttempt, Reason: fmt.Sprintf("%s is %d", maxNativeKey, limit)}
	}
	return nil
}

// examine looks for the obstacles that the task's specification does not show,
// in the order in which records flow.
func (a *attempt) examine(ctx context.Context, peek umbilical.Peek) error {
	if err := a.localize(ctx); err != nil {
		return err
	}
	preview := ipo.Preview{Inputs: make(map[string]ipo.Schema), Outputs: make(map[string]ipo.Schema)}
	for _, out := range a.outputs {
		preview.Outputs[out.id.Edge] = ipo.Schema{}
	}
	for _, role := range []umbilical.Role{umbilical.Input, umbilical.Processor, umbilical.Output} {
		if role == umbilical.Processor {
			if err := a.previewGroups(preview.Inputs); err != nil {
				return err
			}
		}
		for _, p := range a.parts {
			inspector, ok := p.twin.(ipo.Inspector)
			if !ok || p.id.Role != role {
				continue
			}
			preview.Splits = func() ([]ipo.InputData, error) { return peek(p.id.Edge, p.context.Physical) }
			if err := inspector.Inspect(ctx, preview); err != nil {
				return fmt.Errorf("%s: %w", p, err)
			}
		}
	}
	return a.settings.Err()
}

// localize fetches the files that a reused container was not started with. A
// task's split may be among them.
func (a *attempt) localize(ctx context.Context) error {
	if a.container.Localize == nil {
		return nil
	}
	for _, resource := range a.spec.Resources {
		if err := a.container.Localize(ctx, a.task, resource); err != nil {
			return fmt.Errorf("localizing %s: %w", resource.Name, err)
		}
	}
	return nil
}
