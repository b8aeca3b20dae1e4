package hive

import (
	"encoding/binary"
	"fmt"

	"github.com/tezling/tezling/internal/mrio/splits"
)

// The flags of an OrcSplit.
const (
	hasFooter = 1 << iota
	isOriginal
	hasBase
	hasLongFileID
	hasSyntheticFileID
	hasSyntheticRowIDs
)

// splitEvents is what the split of a transactional table adds.
type splitEvents struct {
	hasBase bool
	// original says that the file has plain rows, from before the table was transactional or from LOAD DATA.
	original  bool
	ids       *madeUpIDs // of such rows; Hive gives them only to a vectorized vertex
	root      string     // the partition's directory
	deletions []deletionFile
}

type madeUpIDs struct{ firstRow, bucket, write int64 }

// deletionFile is one of a delete delta.
type deletionFile struct {
	path   string // within the partition
	bucket int
}

func readORCSplit(r *splits.Reader) []splits.Range {
	ranges := r.Ranges(splits.OldFile)
	flags := r.Byte()
	events := splitEvents{hasBase: flags&hasBase != 0, original: flags&isOriginal != 0}
	for deltas := r.Int32(); deltas > 0 && r.Err() == nil; deltas-- {
		events.deletions = append(events.deletions, readDeleteDelta(r)...)
	}
	if flags&hasFooter != 0 {
		r.VBytes()
	}
	if flags&hasLongFileID != 0 {
		r.Raw(8)
	} else if flags&hasSyntheticFileID != 0 {
		size := r.Raw(2)
		if len(size) == 2 {
			r.Raw(int(binary.BigEndian.Uint16(size)))
		}
	}
	length := r.Int64()
	events.root = r.UTF()
	if flags&hasSyntheticRowIDs != 0 {
		events.ids = &madeUpIDs{firstRow: r.Int64(), bucket: int64(r.Int32()), write: r.Int64()}
	}
	ranges[0].Detail = splitDetail{fileLength: length, events: events}
	return ranges
}

// readDeleteDelta reads the directories of one range of writes, one for each statement or one for all.
func readDeleteDelta(r *splits.Reader) (files []deletionFile) {
	const hasFileID, hasAttempt, hasStatement = 1, 2, 4
	first, last := r.Int64(), r.Int64()
	statement := ""
	for n := r.Int32(); n > 0 && r.Err() == nil; n-- {
		statement = fmt.Sprintf("_%04d", r.Int32())
	}
	visibility := ""
	if id := r.Int64(); id > 0 {
		visibility = fmt.Sprintf("_v%07d", id)
	}
	for n := r.Int32(); n > 0 && r.Err() == nil; n-- {
		flags := r.Byte()
		r.Raw(16) // its time and its length
		bucket := int(r.Int32())
		name := fmt.Sprintf("bucket_%05d", bucket)
		if flags&hasAttempt != 0 {
			name += fmt.Sprint("_", r.Int32())
		}
		if flags&hasFileID != 0 {
			r.Int64()
		}
		if flags&hasStatement != 0 {
			statement = fmt.Sprintf("_%04d", r.Int32())
		}
		files = append(files, deletionFile{fmt.Sprintf("delete_delta_%07d_%07d%s%s/%s", first, last, statement, visibility, name), bucket})
	}
	return files
}
