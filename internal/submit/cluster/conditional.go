package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/tezling/tezling/internal/submit/plan"
	"github.com/tezling/tezling/internal/wire/pb/dagpb"
)

// pluginName is the embedded jar in the AM's directory, all of whose jars are on its class path.
const pluginName = "tezling-plugin.jar"

// groups is what the AM needs for one DAG's conditional groups.
type groups struct {
	records []string // the files in which it records their choices
	jars    resources
}

func (a *application) stageGroups(ctx context.Context, dag *plan.DAG) (groups, error) {
	g := groups{jars: resources{}}
	for _, c := range dag.Conditionals {
		g.records = append(g.records, a.staging.dir+"/choice-"+rand.Text())
		for _, jar := range c.Jars {
			staged, err := a.staging.copy(ctx, plan.File{Path: jar})
			if err != nil {
				return g, fmt.Errorf("staging a jar of %s: %w", c.Control, err)
			}
			// The AM refuses a second content under one name, and this name is a digest.
			staged.Name = new(path.Base(staged.GetPath()) + ".jar")
			g.jars[staged.GetName()] = staged
		}
	}
	return g, nil
}

func (g groups) amResources() *dagpb.LocalResources {
	if len(g.jars) == 0 {
		return nil
	}
	return &dagpb.LocalResources{Resources: g.jars.sorted()}
}

// choices reads the records of the groups that came to a decision.
func (a *application) choices(ctx context.Context, dag *plan.DAG, g groups) (choices map[string]plan.Choice) {
	ctx, cancel := context.WithTimeout(ctx, cleanupTimeout)
	defer cancel()
	for i, c := range dag.Conditionals {
		switch choice, err := a.readChoice(ctx, g.records[i]); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			a.logf("warning: the choice of %s could not be read: %v", c.Control, err)
		case choices == nil:
			choices = map[string]plan.Choice{c.Control: choice}
		default:
			choices[c.Control] = choice
		}
	}
	return choices
}

func (a *application) readChoice(ctx context.Context, record string) (plan.Choice, error) {
	file, err := a.files.Open(ctx, a.files.Config, record)
	if err != nil {
		return plan.Choice{}, err
	}
	defer file.Close()
	const longest = 1 << 20
	text, err := io.ReadAll(io.LimitReader(file, longest))
	if err != nil {
		return plan.Choice{}, err
	}
	return plan.DecodeChoice(text)
}

// blameControl moves a failure of a group's logic to its control vertex. The AM
// blames the vertex whose manager happened to run the logic.
func blameControl(dag *plan.DAG, failure *plan.Failure) {
	for _, c := range dag.Conditionals {
		if _, rest, ok := strings.Cut(failure.Message, "ChoiceFailure: conditional group "+c.Control+": "); ok {
			failure.Vertex = c.Control
			failure.Message, _, _ = strings.Cut(rest, "\n")
			return
		}
	}
}
