package minicluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"syscall"
	"time"
)

// HiveServer is HiveServer2, with its own metastore.
type HiveServer struct {
	URL     string // for JDBC
	LogFile string
	HookJar string

	cluster *Cluster
	process *exec.Cmd
	ended   chan struct{}
}

// StartHiveServer returns a server that must be closed. Its settings go into its hive-site.xml.
func (c *Cluster) StartHiveServer(ctx context.Context, options HiveOptions) (*HiveServer, error) {
	dir, err := os.MkdirTemp(filepath.Join(c.Dir, "tmp"), "hive-server-")
	if err != nil {
		return nil, err
	}
	address, err := freeAddress()
	if err != nil {
		return nil, err
	}
	settings := map[string]string{"hive.server2.thrift.port": strconv.Itoa(address.Port)}
	maps.Copy(settings, options.Settings)
	options.Settings = settings
	s := &HiveServer{
		URL: fmt.Sprintf("jdbc:hive2://localhost:%d/default", address.Port), LogFile: filepath.Join(dir, "log"), HookJar: filepath.Join(dir, hookJar),
		cluster: c, ended: make(chan struct{}),
	}
	s.process, err = c.hiveProcess(context.WithoutCancel(ctx), "server", "", dir, options)
	if err == nil {
		err = s.start()
	}
	if err != nil {
		return nil, err
	}
	return s, s.awaitListening(ctx, address)
}

func freeAddress() (*net.TCPAddr, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, err
	}
	return listener.Addr().(*net.TCPAddr), listener.Close()
}

func (s *HiveServer) start() error {
	log, err := os.Create(s.LogFile)
	if err != nil {
		return err
	}
	defer log.Close()
	s.process.Stdout, s.process.Stderr = log, log
	err = s.process.Start()
	if err == nil {
		go func() {
			_ = s.process.Wait() // the log says why it ended
			close(s.ended)
		}()
	}
	return err
}

func (s *HiveServer) awaitListening(ctx context.Context, address *net.TCPAddr) error {
	for {
		if connection, err := net.DialTCP("tcp", nil, address); err == nil {
			return connection.Close()
		}
		select {
		case <-s.ended:
			return fmt.Errorf("HiveServer2 has ended with %v; see %s", s.process.ProcessState, s.LogFile)
		case <-ctx.Done():
			return errors.Join(ctx.Err(), s.Close())
		case <-time.After(pausingInterval):
		}
	}
}

// Applications lists those that the server has submitted.
func (s *HiveServer) Applications() (ids []string) {
	log, _ := os.ReadFile(s.LogFile)
	for _, found := range submitted.FindAllSubmatch(log, -1) {
		ids = append(ids, string(found[1]))
	}
	return ids
}

// Close ends the server, which ends its AMs.
func (s *HiveServer) Close() error {
	err := s.process.Process.Signal(syscall.SIGTERM)
	select {
	case <-s.ended:
	case <-time.After(exitTimeout):
		err = errors.Join(fmt.Errorf("HiveServer2 does not end; see %s", s.LogFile), s.process.Process.Kill())
		<-s.ended
	}
	return err
}

// WithDriver returns the command that runs a class with Hive's JDBC driver and the hook's jar.
func (s *HiveServer) WithDriver(ctx context.Context, class string, args ...string) *exec.Cmd {
	command := hiveScript(ctx, append([]string{"jdbc", s.cluster.Dir, class}, args...)...)
	command.Env = append(command.Environ(), "HIVE_AUX_JARS_PATH="+s.HookJar)
	return command
}

// Connection is a session over JDBC. It belongs to one goroutine.
type Connection struct {
	client     *exec.Cmd
	logFile    string
	statements io.WriteCloser
	answers    *json.Decoder
}

// Reply is what a statement gave over JDBC.
type Reply struct {
	Rows  []string // with tabs between the columns
	Error string
	Log   string // what Beeline would show
}

// Counter adds up what the log shows of a counter. That needs hive.tez.exec.print.summary.
func (r Reply) Counter(name string) (sum int) {
	for _, found := range regexp.MustCompile(`(?m) `+name+`: (\d+)$`).FindAllStringSubmatch(r.Log, -1) {
		n, _ := strconv.Atoi(found[1])
		sum += n
	}
	return sum
}

// Connect starts a client, which ends with ctx. Parameters, such as ";user=ann", end its URL.
func (s *HiveServer) Connect(ctx context.Context, parameters string) (*Connection, error) {
	log, err := os.CreateTemp(filepath.Dir(s.LogFile), "client-")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	c := &Connection{client: s.WithDriver(ctx, "tezling.server.Client", s.URL+parameters), logFile: log.Name()}
	c.client.Stderr = log
	c.statements, err = c.client.StdinPipe()
	if err != nil {
		return nil, err
	}
	answers, err := c.client.StdoutPipe()
	if err != nil {
		return nil, err
	}
	c.answers = json.NewDecoder(answers)
	return c, c.client.Start()
}

// Query runs one statement. That Hive refuses or fails it is an error too.
func (c *Connection) Query(statement string) (reply Reply, err error) {
	err = json.NewEncoder(c.statements).Encode(statement)
	if err == nil {
		err = c.answers.Decode(&reply)
	}
	if err != nil {
		return reply, fmt.Errorf("the JDBC client has ended; see %s: %w", c.logFile, err)
	}
	if reply.Error != "" {
		return reply, fmt.Errorf("%s: %s", statement, reply.Error)
	}
	return reply, nil
}

// Close ends the session.
func (c *Connection) Close() error { return errors.Join(c.statements.Close(), c.client.Wait()) }
