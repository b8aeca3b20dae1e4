package cluster

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/site/bundles"
	"github.com/tezling/tezling/internal/site/sites"
	"github.com/tezling/tezling/internal/submit/plan"
	"github.com/tezling/tezling/internal/wire/pb/dagpb"
)

// encode stages a DAG's files, gets its tokens, and returns it as the AM takes it.
func (a *application) encode(ctx context.Context, dag *plan.DAG) (*dagpb.Plan, error) {
	files, options, err := a.stageFiles(ctx, dag)
	if err != nil {
		return nil, err
	}
	options += " -Dtezling.program=" + sites.LinkName + "/" + bundles.BinaryName
	if err := a.addTokens(ctx, pathsOf(dag)); err != nil {
		return nil, err
	}
	message := &dagpb.Plan{Name: &dag.Name, Settings: &dagpb.Settings{Pairs: pairs(dag.Settings)}, Credentials: a.tokenFile()}
	vertices := make(map[string]*dagpb.Vertex)
	for _, v := range dag.Vertices {
		c := conf.Over(a.config)
		for _, s := range slices.Concat(pairs(dag.Settings), pairs(v.Settings)) {
			c.Set(s.GetKey(), s.GetValue())
		}
		vertices[v.Name] = encodeVertex(v, &dagpb.Tasks{
			Count:       new(int32(v.Parallelism)),
			MemoryMb:    new(int32(cmp.Or(v.MemoryMB, c.Int("tez.task.resource.memory.mb", 1024)))),
			Cores:       new(int32(cmp.Or(v.Cores, c.Int("tez.task.resource.cpu.vcores", 1)))),
			JavaOptions: new(javaOptions(c, taskLaunch) + options),
			Module:      &v.Name,
			Resources:   files.sorted(),
			Environment: pairs(a.taskEnvironment(c)),
		})
		if err := c.Err(); err != nil {
			return nil, fmt.Errorf("vertex %s: %w", v.Name, err)
		}
		message.Vertices = append(message.Vertices, vertices[v.Name])
	}
	for i, e := range dag.Edges {
		id, from, to := strconv.Itoa(i), vertices[e.From], vertices[e.To]
		from.OutEdges, to.InEdges = append(from.OutEdges, id), append(to.InEdges, id)
		message.Edges = append(message.Edges, &dagpb.Edge{
			Id: &id, From: &e.From, To: &e.To, Movement: new(int32(e.Movement)),
			Source: dagpb.Edge_PERSISTED.Enum(), Scheduling: dagpb.Edge_SEQUENTIAL.Enum(),
			Output: entity(e.Output), Input: entity(e.Input), Manager: entity(e.Manager),
		})
	}
	for _, g := range dag.Groups {
		group := &dagpb.Group{Name: &g.Name, Members: g.Members, Outputs: g.Sinks}
		for _, consumer := range slices.Sorted(maps.Keys(g.Merged)) {
			group.MergedInputs = append(group.MergedInputs, &dagpb.MergedInput{Consumer: &consumer, Input: entity(g.Merged[consumer])})
		}
		message.Groups = append(message.Groups, group)
	}
	return message, nil
}

// taskEnvironment keeps the hook where a DAG's own list of variables hides the application's.
func (a *application) taskEnvironment(c *conf.Conf) map[string]string {
	env := launchEnvironment(c, taskLaunch, a.tezArchive)
	if script, set := env["BASH_ENV"]; !set && len(a.site.OwnScripts()) == 0 || strings.Contains(script, sites.HookPath) {
		env["BASH_ENV"] = sites.HookPath
	}
	return env
}

// stageFiles returns all that a DAG's tasks need, and a JVM option that tells its
// files from another DAG's. Without that the AM would reuse a container that lacks
// them, and only a JVM can fetch files after its start.
func (a *application) stageFiles(ctx context.Context, dag *plan.DAG) (files resources, option string, err error) {
	files = maps.Clone(a.resources)
	digest := sha256.New()
	for _, f := range dag.Files {
		if files[f.Name] != nil {
			return nil, "", fmt.Errorf("the file %s cannot be called %s in a task's directory, where that name is taken", f.Path, f.Name)
		}
		if files[f.Name], err = a.staging.copy(ctx, f); err != nil {
			return nil, "", fmt.Errorf("staging %s: %w", f.Name, err)
		}
		_, _ = io.WriteString(digest, files[f.Name].GetPath())
	}
	return files, fmt.Sprintf(" -Dtezling.files=%x", digest.Sum(nil)[:8]), nil
}

func encodeVertex(v *plan.Vertex, tasks *dagpb.Tasks) *dagpb.Vertex {
	vertex := &dagpb.Vertex{
		Name: &v.Name, Type: dagpb.Vertex_NORMAL.Enum(), Tasks: tasks,
		Processor: entity(v.Processor), Manager: entity(v.Manager), Settings: &dagpb.Settings{Pairs: pairs(v.Settings)},
	}
	for _, s := range v.Sources {
		vertex.Inputs = append(vertex.Inputs, &dagpb.Terminal{Name: &s.Name, Io: entity(s.Input), Controller: entity(s.Initializer)})
	}
	for _, s := range v.Sinks {
		vertex.Outputs = append(vertex.Outputs, &dagpb.Terminal{Name: &s.Name, Io: entity(s.Output), Controller: entity(s.Committer)})
	}
	return vertex
}

func entity(d plan.Descriptor) *dagpb.Entity {
	if d.Class == "" {
		return nil
	}
	e := &dagpb.Entity{ClassName: &d.Class}
	if len(d.Payload) > 0 {
		e.Payload = &dagpb.Payload{Content: d.Payload, Version: new(int32(0))}
	}
	return e
}

func pairs(settings map[string]string) (list []*dagpb.Pair) {
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		list = append(list, &dagpb.Pair{Key: &key, Value: new(settings[key])})
	}
	return list
}
