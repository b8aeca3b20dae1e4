package cluster

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path"
	"strings"
	"time"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/fs/filesys"
	"github.com/tezling/tezling/internal/site/bundles"
	"github.com/tezling/tezling/internal/site/sites"
	"github.com/tezling/tezling/internal/submit/plan"
	"github.com/tezling/tezling/internal/wire/pb/dagpb"
)

const (
	stagingKey     = "tez.staging-dir"
	cleanupTimeout = 20 * time.Second
)

// resources are the files that YARN brings to a container, by their names there.
type resources map[string]*dagpb.LocalResource

// staging is one application's directory, which only its user can read.
type staging struct {
	files  *sites.Store
	config *conf.Conf
	dir    string    // empty until it has been made
	copies resources // of local files, by digest and name
}

func (s *staging) create(ctx context.Context, site plan.Site, files *sites.Store) error {
	base := cmp.Or(site.Settings.Trimmed(stagingKey, ""), "/tmp/${user.name}/tez/staging")
	base = site.Qualify(strings.ReplaceAll(base, "${user.name}", files.User))
	*s = staging{files: files, config: conf.Over(files.Config), copies: resources{}}
	s.config.Set("fs.permissions.umask-mode", "077")
	// The NodeManagers may not have the client's mount table.
	dir, err := files.Target(s.config, strings.TrimSuffix(base, "/")+"/tezling-"+rand.Text())
	if err == nil {
		err = files.MkdirAll(ctx, s.config, dir)
	}
	if err == nil || ctx.Err() != nil { // an interrupted call may have had its effect
		s.dir = dir
	}
	if err != nil {
		return sites.Classify(fmt.Errorf("making a directory in %s: %w", stagingKey, err))
	}
	return nil
}

func (s *staging) remove(ctx context.Context) error {
	if s.dir == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, cleanupTimeout)
	defer cancel()
	if err := s.files.RemoveAll(ctx, s.config, s.dir); err != nil {
		return fmt.Errorf("the staging directory was not removed: %w", err)
	}
	return nil
}

// put writes a file, which containers will see under the same name.
func (s *staging) put(ctx context.Context, name string, content io.Reader) (*dagpb.LocalResource, error) {
	target := s.dir + "/" + name
	file, err := s.files.Create(ctx, s.config, target)
	if err != nil {
		return nil, err
	}
	_, err = io.Copy(file, content)
	if err := cmp.Or(err, file.Close()); err != nil {
		return nil, err
	}
	info, err := s.files.Stat(ctx, s.config, target)
	return resource(name, info, dagpb.LocalResource_FILE, dagpb.LocalResource_APPLICATION), err
}

func (s *staging) putBytes(ctx context.Context, name string, content []byte) (*dagpb.LocalResource, error) {
	return s.put(ctx, name, bytes.NewReader(content))
}

// copy stages a local file once for each content, so that the DAGs of a session
// that bring the same files can share containers.
func (s *staging) copy(ctx context.Context, f plan.File) (*dagpb.LocalResource, error) {
	file, err := os.Open(f.Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	digest := sha256.New()
	_, _ = fmt.Fprintln(digest, f.Name, f.Archive)
	if _, err := io.Copy(digest, file); err != nil {
		return nil, err
	}
	key := fmt.Sprintf("file-%x", digest.Sum(nil)[:16])
	if f.Archive {
		key += f.ArchiveSuffix() // which tells YARN the format
	}
	if s.copies[key] == nil {
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			return nil, err
		}
		staged, err := s.put(ctx, key, file)
		if err != nil {
			return nil, err
		}
		staged.Name, s.copies[key] = &f.Name, staged
		if f.Archive {
			staged.Type = dagpb.LocalResource_ARCHIVE.Enum()
		}
	}
	return s.copies[key], nil
}

func resource(name string, file filesys.FileInfo, kind dagpb.LocalResource_Type, visibility dagpb.LocalResource_Visibility) *dagpb.LocalResource {
	return &dagpb.LocalResource{Name: &name, Path: &file.Path, Size: &file.Size, ModifiedMillis: new(file.ModTime.UnixMilli()), Type: &kind, Visibility: &visibility}
}

// tezLink is the directory of an archive that is alone in its list, and has no #name.
const tezLink = "tezlib"

// addLibraries adds the files that a list such as tez.lib.uris names, and reports
// whether it is one archive at tezLink.
func (s *staging) addLibraries(ctx context.Context, to resources, list []string) (lone bool, err error) {
	for _, entry := range list {
		name, err := sites.URIToPath(entry)
		if err == nil {
			name, err = s.files.Target(s.config, name)
		}
		if err != nil {
			return false, err
		}
		files, err := s.files.List(ctx, s.config, name)
		if err != nil {
			return false, err
		}
		for _, file := range files {
			if file.Mode.IsDir() {
				continue
			}
			link, kind := path.Base(file.Path), dagpb.LocalResource_FILE
			if bundles.IsArchive(name) {
				_, fragment, _ := strings.Cut(entry, "#")
				lone = len(list) == 1 && fragment == ""
				if lone {
					link = tezLink
				}
				link, kind = cmp.Or(fragment, link), dagpb.LocalResource_ARCHIVE
			}
			visibility, err := s.visibility(ctx, file)
			if err != nil {
				return false, err
			}
			to[link] = resource(link, file, kind, visibility)
		}
	}
	return lone, nil
}

// visibility says how widely a node may share its copy of a file.
func (s *staging) visibility(ctx context.Context, file filesys.FileInfo) (dagpb.LocalResource_Visibility, error) {
	if path.Base(path.Dir(file.Path)) == path.Base(s.dir) {
		return dagpb.LocalResource_APPLICATION, nil
	}
	exposure, err := s.files.Exposure(ctx, file)
	if exposure.Private != "" {
		return dagpb.LocalResource_PRIVATE, err
	}
	return dagpb.LocalResource_PUBLIC, err
}
