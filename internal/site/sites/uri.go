package sites

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/tezling/tezling/internal/fs/vfs"
)

// PathToURI encodes a qualified Hadoop path for a list such as tez.aux.uris.
func PathToURI(qualified string) string {
	root, rest := vfs.SplitPath(qualified)
	return root + strings.ReplaceAll((&url.URL{Path: rest}).EscapedPath(), ",", "%2C")
}

// URIToPath decodes an entry of such a list, and refuses what java.net.URI does.
func URIToPath(entry string) (string, error) {
	if i := strings.IndexAny(entry, " \t\r\n\"<>\\^`{|}"); i >= 0 {
		return "", fmt.Errorf("%q is no URI, because it holds %q", entry, entry[i])
	}
	location, _, _ := strings.Cut(entry, "#")
	return url.PathUnescape(location)
}
