package local

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/internal/base/codec"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/mrio/seqfile"
	"github.com/tezling/tezling/internal/mrio/splits"
	"github.com/tezling/tezling/internal/submit/paths"
	"github.com/tezling/tezling/internal/submit/plan"
	"github.com/tezling/tezling/internal/wire/pb/tezpb"
)

const (
	// slop is how much longer than the others a file's last split may be.
	slop = 1.1
	// minGroup replaces Tez's 50 MiB, which pays for starting a container.
	minGroup = 4 << 20
)

// plainFormats leave their splits to FileInputFormat.
var plainFormats = []string{
	"TextInputFormat", "KeyValueTextInputFormat", "SequenceFileInputFormat", "SequenceFileAsTextInputFormat", "TeraInputFormat",
}

// split is a FileSplit.
type split struct {
	path          string
	start, length int64
}

// api holds what differs between MapReduce's two sets of classes.
type api struct{ formatKey, textFormat, fileSplit, groupedSplit string }

var (
	oldAPI = api{
		"mapred.input.format.class", "org.apache.hadoop.mapred.TextInputFormat",
		splits.OldFile, splits.OldGrouped,
	}
	newAPI = api{
		"mapreduce.job.inputformat.class", "org.apache.hadoop.mapreduce.lib.input.TextInputFormat",
		splits.NewFile, splits.NewGrouped,
	}
)

// makeSplits does the work of MRInputAMSplitGenerator. It returns each task's event.
func makeSplits(ctx context.Context, site paths.Files, source plan.Source, containers int) ([][]byte, error) {
	var payload tezpb.MRInputUserPayload
	if err := proto.Unmarshal(source.Input.Payload, &payload); err != nil {
		return nil, err
	}
	settings, err := conf.WithPayload(site.Settings, payload.GetConfigurationBytes())
	if err != nil {
		return nil, err
	}
	classes := oldAPI
	if settings.Bool("mapred.mapper.new-api", false) {
		classes = newAPI
	}
	format := settings.Trimmed(classes.formatKey, classes.textFormat)
	files, err := listFiles(ctx, site, source.Paths, format, settings)
	if err != nil {
		return nil, err
	}
	var total int64
	for _, f := range files {
		total += f.size
	}
	var splits []split
	switch {
	case strings.HasSuffix(format, ".NLineInputFormat"):
		splits, err = cutLines(ctx, files, settings.Int(linesKey, 1))
	case slices.Contains(plainFormats, format[strings.LastIndexByte(format, '.')+1:]):
		splits, err = cut(files, splitSize(settings, classes, format, total), settings)
	default:
		err = fmt.Errorf("the splits of %s need a Tez AM", format)
	}
	if err != nil {
		return nil, err
	}
	var groups [][]split
	if payload.GetGroupingEnabled() {
		groups = group(splits, groupSize(settings, total, containers))
	} else {
		groups = slices.Collect(slices.Chunk(splits, 1))
	}
	if payload.SortSplitsEnabled == nil || *payload.SortSplitsEnabled {
		slices.SortStableFunc(groups, func(a, b []split) int { return cmp.Compare(length(b), length(a)) })
	}
	events := make([][]byte, len(groups))
	for i, members := range groups {
		events[i], err = classes.encode(format, members, payload.GetGroupingEnabled())
		if err != nil {
			return nil, err
		}
	}
	return events, settings.Err()
}

func splitSize(settings *conf.Conf, classes api, format string, total int64) int64 {
	const key = "mapreduce.input.fileinputformat.split."
	most := settings.Int64(key+"maxsize", math.MaxInt64)
	if classes == oldAPI {
		most = total / max(settings.Int64("mapreduce.job.maps", 2), 1)
	}
	least := max(settings.Int64(key+"minsize", 1), 1)
	if strings.Contains(format, ".SequenceFile") {
		least = max(least, seqfile.SyncInterval)
	}
	return max(least, min(most, settings.Int64("fs.local.block.size", 32<<20)))
}

// tooManySplits names the setting that makes splits longer.
func tooManySplits(setting string) error {
	return fmt.Errorf("it has more than a local run's limit of %d splits; raise %s", plan.MaxTasks, setting)
}

// cut gives an empty file a split too.
func cut(files []file, size int64, settings *conf.Conf) (splits []split, _ error) {
	for _, f := range files {
		var start int64
		if class := codec.ClassForFile(settings, f.path); class == "" || class == codec.Bzip2Class {
			for ; float64(f.size-start)/float64(size) > slop && len(splits) < plan.MaxTasks; start += size {
				splits = append(splits, split{f.path, start, size})
			}
		}
		if len(splits) == plan.MaxTasks {
			return nil, tooManySplits("mapreduce.input.fileinputformat.split.minsize")
		}
		splits = append(splits, split{f.path, start, f.size - start})
	}
	return splits, nil
}

func groupSize(settings *conf.Conf, total int64, containers int) int64 {
	if count := settings.Int64("tez.grouping.split-count", 0); count > 0 {
		return total / count
	}
	share := total / int64(containers)
	return min(max(share, settings.Int64("tez.grouping.min-size", minGroup)), settings.Int64("tez.grouping.max-size", 1<<30))
}

// group joins neighbours for as long as they fit in size.
func group(splits []split, size int64) (groups [][]split) {
	var filled int64
	for _, s := range splits {
		if len(groups) == 0 || filled+s.length > size {
			groups, filled = append(groups, nil), 0
		}
		groups[len(groups)-1], filled = append(groups[len(groups)-1], s), filled+s.length
	}
	return groups
}

func length(splits []split) (sum int64) {
	for _, s := range splits {
		sum += s.length
	}
	return sum
}

// encode returns the event of a task, whose members are a group or one split.
func (a api) encode(format string, members []split, grouped bool) ([]byte, error) {
	ranges := make([]splits.Range, len(members))
	for i, s := range members {
		ranges[i] = splits.Range{Path: "file:" + s.path, Start: s.start, Length: s.length}
	}
	if grouped {
		return splits.EncodeGroup(a.groupedSplit, format, a.fileSplit, ranges)
	}
	return splits.EncodeFile(a.fileSplit, ranges[0])
}
