package codec

import (
	"path"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/base/conf"
)

// Bzip2Class is not in [All]: only text input can be read, by a [Bzip2Reader].
const Bzip2Class = hadoopPackage + "BZip2Codec"

const (
	lzoClass         = "com.hadoop.compression.lzo.LzoCodec"
	lzopClass        = "com.hadoop.compression.lzo.LzopCodec"
	passthroughClass = hadoopPackage + "PassthroughCodec"
)

// foreignExtensions describes well-known codecs that are not in [All].
var foreignExtensions = map[string]string{
	Bzip2Class:                    ".bz2",
	lzoClass:                      ".lzo_deflate",
	lzopClass:                     ".lzo",
	hadoopPackage + "LzoCodec":    ".lzo_deflate",
	hadoopPackage + "BrotliCodec": ".br",

	"com.hadoop.compression.fourmc.FourMcCodec":        ".4mc",
	"com.hadoop.compression.fourmc.FourMzCodec":        ".4mz",
	"io.airlift.compress.lzo.LzoCodec":                 ".lzo_deflate",
	"io.airlift.compress.lzo.LzopCodec":                ".lzo",
	"io.sensesecure.hadoop.xz.XZCodec":                 ".xz",
	"nl.basjes.hadoop.io.compress.SplittableGzipCodec": ".gz",
}

// ClassForFile returns the class of the codec with which Java would read the
// file at name, or "" if it is plain. The class need not be in [All], and the
// caller must then refuse the file or have its own way to read it.
//
// It errs towards refusal. A class of io.compression.codecs that is unknown here
// could claim any extension, so it is returned for every file. The LZO codecs
// claim their extensions even when not listed, since their jar may register them.
func ClassForFile(c *conf.Conf, name string) string {
	name = strings.ToLower(path.Base(name))
	var found, foundExtension string
	claim := func(class, extension string) {
		if len(name) > len(extension) && strings.HasSuffix(name, extension) && len(extension) >= len(foundExtension) {
			found, foundExtension = class, extension
		}
	}
	for _, class := range []string{Bzip2Class, lzoClass, lzopClass} {
		claim(class, foreignExtensions[class])
	}
	for _, codec := range All {
		claim(codec.Class, codec.Extension)
	}
	for _, class := range c.Strings("io.compression.codecs") {
		if class == "" {
			continue
		}
		extension, known := extensionOf(c, class)
		if !known {
			return class
		}
		claim(class, extension)
	}
	return found
}

func extensionOf(c *conf.Conf, class string) (extension string, known bool) {
	if i := slices.IndexFunc(All, func(codec Codec) bool { return codec.Class == class }); i >= 0 {
		return All[i].Extension, true
	}
	if class == passthroughClass {
		return "." + strings.TrimPrefix(c.Trimmed("io.compress.passthrough.extension", ".passthrough"), "."), true
	}
	extension, known = foreignExtensions[class]
	return extension, known
}
