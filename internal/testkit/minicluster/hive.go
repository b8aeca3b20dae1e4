package minicluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tezling/tezling/internal/container/jars"
)

// HiveHook is the class that exports Hive's plans.
const HiveHook = "io.github.tezling.hive.Hook"

const hookJar = "tezling-hive.jar"

// HiveOptions describe a session of Hive.
type HiveOptions struct {
	Runtime   Runtime           // [Tezling] also switches the hook on, unless Settings name other hooks
	Release   string            // another that scripts/minihive.sh knows, or empty
	Warehouse string            // from [Cluster.LoadTPCH]; if empty, there are no tables
	Settings  map[string]string // on top of those in scripts/minihive.sh
	Env       []string          // added to the client's environment
}

// Hive is a session of stock Hive, with its own metastore and Tez AM. It belongs to one goroutine.
type Hive struct {
	LogFile string // the client's

	cluster    *Cluster
	client     *exec.Cmd
	statements io.WriteCloser
	answers    *json.Decoder
	logRead    int64

	mu           sync.Mutex // guards app, which a goroutine samples
	app          *application
	stopSampling func()
}

// Answer is what a statement gave.
type Answer struct {
	Rows  []string // with tabs between the columns
	Error string   // Hive's message, if the statement failed
	DAGs  []DAG
	Log   string        `json:"-"` // what the client logged meanwhile
	Wait  time.Duration `json:"-"` // from the statement to its last row
}

func hiveScript(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, filepath.Join(moduleRoot(), "scripts/minihive.sh"), args...)
	cmd.WaitDelay = time.Second
	return cmd
}

// MiniHive returns the line that a command of scripts/minihive.sh prints.
func MiniHive(ctx context.Context, args ...string) (string, error) {
	out, err := output(hiveScript(ctx, args...))
	return strings.TrimSuffix(string(out), "\n"), err
}

// StartHive returns a session that must be closed, and that ends with ctx.
func (c *Cluster) StartHive(ctx context.Context, options HiveOptions) (*Hive, error) {
	dir, err := os.MkdirTemp(filepath.Join(c.Dir, "tmp"), "hive-client-")
	if err != nil {
		return nil, err
	}
	h := &Hive{LogFile: filepath.Join(dir, "log"), cluster: c, app: newApplication(c.Dir)}
	h.client, err = c.hiveProcess(ctx, "shell", "-D", dir, options)
	if err != nil {
		return nil, err
	}
	err = h.start()
	if err != nil {
		return nil, err
	}
	// The session has its AM once it answers.
	_, err = h.Query(ctx, "USE default")
	if err != nil {
		_, closeErr := h.Close()
		return nil, errors.Join(err, closeErr)
	}
	return h, nil
}

// hiveProcess makes the command "shell" or "server", whose settings start with a prefix.
func (c *Cluster) hiveProcess(ctx context.Context, command, prefix, dir string, options HiveOptions) (*exec.Cmd, error) {
	hook := filepath.Join(dir, hookJar)
	err := os.WriteFile(hook, jars.Hive, 0o644)
	if err != nil {
		return nil, err
	}
	settings := options.Settings
	if options.Runtime == Tezling {
		settings = map[string]string{"hive.exec.pre.hooks": HiveHook}
		maps.Copy(settings, options.Settings)
		settings, err = c.switchOn(settings)
		if err != nil {
			return nil, err
		}
	}
	args := []string{command, c.Dir, cmp.Or(options.Warehouse, "empty")}
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		args = append(args, prefix+key+"="+settings[key])
	}
	process := hiveScript(ctx, args...)
	process.Env = slices.Concat(process.Environ(), []string{"HIVE_AUX_JARS_PATH=" + hook, "HIVE_VERSION=" + options.Release}, options.Env)
	return process, nil
}

func (h *Hive) start() error {
	log, err := os.Create(h.LogFile)
	if err != nil {
		return err
	}
	defer log.Close()
	h.client.Stderr = log
	h.statements, err = h.client.StdinPipe()
	if err != nil {
		return err
	}
	answers, err := h.client.StdoutPipe()
	if err != nil {
		return err
	}
	h.answers = json.NewDecoder(answers)
	err = h.client.Start()
	if err != nil {
		return err
	}
	stop := make(chan struct{})
	var sampler sync.WaitGroup
	sampler.Go(func() { h.sampleUntil(stop) })
	h.stopSampling = sync.OnceFunc(func() {
		close(stop)
		sampler.Wait()
	})
	return nil
}

func (h *Hive) sampleUntil(stop <-chan struct{}) {
	for {
		select {
		case <-stop:
			return
		case <-time.After(pausingInterval):
		}
		h.mu.Lock()
		if h.app.id != "" {
			h.app.sample()
		}
		h.mu.Unlock()
	}
}

// Query runs one statement. That Hive refuses or fails it is an error too, with the [Answer] filled.
func (h *Hive) Query(ctx context.Context, statement string) (Answer, error) {
	var answer Answer
	defer context.AfterFunc(ctx, func() { _ = h.client.Process.Kill() })()
	asked := time.Now()
	err := json.NewEncoder(h.statements).Encode(statement)
	if err == nil {
		err = h.answers.Decode(&answer)
	}
	if err != nil {
		// The decoder reads no more, so a client that lived on would fill its pipes and block.
		_ = h.client.Process.Kill()
		return answer, fmt.Errorf("the client of Hive has ended; see %s: %w", h.LogFile, errors.Join(err, ctx.Err()))
	}
	answer.Wait = time.Since(asked)
	answer.Log, err = h.newLog()
	if err == nil {
		answer.DAGs, err = h.dagsIn(ctx, answer.Log)
	}
	if answer.Error != "" {
		return answer, fmt.Errorf("%s: %s", statement, answer.Error)
	}
	return answer, err
}

// RestoreSettings undoes every SET of the session.
func (h *Hive) RestoreSettings(ctx context.Context) error {
	_, err := h.Query(ctx, "!restore")
	return err
}

var submittedDAG = regexp.MustCompile(`Submitted dag to TezSession, .*dagId=(dag_\d+_\d+_(\d+))`)

// newLog returns what the client has logged since the last call.
func (h *Hive) newLog() (string, error) {
	log, err := os.Open(h.LogFile)
	if err != nil {
		return "", err
	}
	defer log.Close()
	news, err := io.ReadAll(io.NewSectionReader(log, h.logRead, math.MaxInt64-h.logRead))
	h.logRead += int64(len(news))
	return string(news), err
}

// dagsIn returns the DAGs that a part of the client's log has submitted.
func (h *Hive) dagsIn(ctx context.Context, news string) (dags []DAG, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	// A statement may also submit a job of MapReduce.
	if m := submitted.FindStringSubmatch(news); m != nil && (h.app.id == "" || submittedDAG.MatchString(news)) {
		h.app.id = m[1]
	}
	for _, m := range submittedDAG.FindAllStringSubmatch(news, -1) {
		number, _ := strconv.Atoi(m[2])
		dag, err := h.app.awaitDAG(ctx, m[1], number)
		if err != nil {
			return nil, err
		}
		dags = append(dags, dag)
	}
	return dags, nil
}

// awaitDAG waits for the AM's account, which it writes just after it has told the client.
func (a *application) awaitDAG(ctx context.Context, id string, number int) (dag DAG, err error) {
	err = poll(ctx, func() (bool, error) {
		var log []byte
		for _, dir := range a.logDirs {
			for _, file := range slices.Concat(glob(dir, a.id+"/*/syslog_"+id), glob(dir, a.id+"/*/syslog_"+id+"_post")) {
				text, _ := os.ReadFile(file)
				log = append(log, text...)
			}
		}
		// A line counts once it is whole.
		dags := parseDAGs(string(log[:strings.LastIndexByte(string(log), '\n')+1]))
		i := slices.IndexFunc(dags, func(d DAG) bool { return d.Number == number })
		if i < 0 {
			return false, fmt.Errorf("the AM has not logged the end of %s", id)
		}
		dag = dags[i]
		return true, nil
	})
	return dag, err
}

// TableDir returns the path of a table's files in HDFS.
func (h *Hive) TableDir(ctx context.Context, table string) (string, error) {
	description, err := h.Query(ctx, "DESCRIBE FORMATTED "+table)
	if err != nil {
		return "", err
	}
	return TableDirIn(description.Rows)
}

// TableDirIn finds that path in the rows of DESCRIBE FORMATTED.
func TableDirIn(description []string) (string, error) {
	found := tableLocation.FindStringSubmatch(strings.Join(description, "\n"))
	if found == nil {
		return "", errors.New("the table has no directory in HDFS")
	}
	return found[1], nil
}

var tableLocation = regexp.MustCompile(`(?m)^Location:\s*hdfs://[^/]*(\S+)`)

// Usage returns what the session has cost so far.
func (h *Hive) Usage(ctx context.Context) (Usage, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.app.usage(ctx)
}

// Close ends the session, waits until its containers have exited, and returns its account.
func (h *Hive) Close() (*Result, error) {
	_ = h.statements.Close()
	clientErr := h.client.Wait()
	h.stopSampling()
	if clientErr != nil {
		clientErr = fmt.Errorf("the client of Hive failed; see %s: %w", h.LogFile, clientErr)
		if h.app.id != "" {
			clientErr = errors.Join(clientErr, h.cluster.kill(h.app.id))
		}
		return nil, clientErr
	}
	err := h.app.await(context.Background())
	if err != nil {
		return nil, err
	}
	res := &Result{AppID: h.app.id}
	return res, h.app.report(res)
}
