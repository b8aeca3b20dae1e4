package launch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/umbilical"
)

// localize copies a resource to the working directory, as TezChild does.
func (c *container) localize(ctx context.Context, task *ipo.Task, resource umbilical.Resource) error {
	if !filepath.IsLocal(resource.Name) {
		return errors.New("its name leads out of the working directory")
	}
	// A URI is percent-encoded, and a Hadoop path is not.
	uri, err := url.Parse(resource.URI)
	if err != nil {
		return err
	}
	path := fmt.Sprintf("%s://%s%s", uri.Scheme, uri.Host, uri.Path)
	if err := c.files.Inspect(ctx, task.Config, path); err != nil {
		return err
	}
	source, err := c.files.Open(ctx, task.Config, path)
	if err != nil {
		return err
	}
	defer source.Close()

	name := filepath.Join(c.WorkDir, resource.Name)
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	// A link of this name leads into YARN's cache, which other containers share.
	if err := os.RemoveAll(name); err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o755)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, source)
	if err = errors.Join(err, file.Close()); err == nil {
		c.fetched[resource.Name] = resource
	}
	return err
}
