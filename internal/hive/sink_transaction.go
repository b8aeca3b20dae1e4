package hive

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math/bits"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/orc"
	"github.com/tezling/tezling/internal/columnar/packed"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

// A transactional table's partition has a directory for each write, and a file in it for each bucket:
//
//	base_W/bucket_B_A                all rows up to the write W; A is the task's attempt
//	delta_W_W_S/bucket_B_A           the rows that the statement S of the write W has inserted
//	delete_delta_W_W_S/bucket_B_A    the ids of those that it has deleted
const (
	deletion = 2 // the operation of an event; that of an insertion is 0
	// idBits is the size of a bucket and of a statement within a ROW__ID.
	idBits = 12
)

func (s *sink) hasEvents() bool { return s.GetTransaction().GetEvents() != hivepb.Transaction_NONE }

func (s *sink) deletes() bool { return s.GetTransaction().GetEvents() == hivepb.Transaction_DELETIONS }

// eventFile returns the path of a bucket's file, and the bucket as its rows' ids have it.
func (s *sink) eventFile(partition string, bucket int) (path string, property int64, err error) {
	txn := s.GetTransaction()
	statement, last := int(max(txn.GetStatement(), 0)), txn.GetLastStatement()
	if last < 0 {
		last = 1<<idBits - 1
	}
	// What a bucket has beyond its bits goes into those that no statement needs.
	statement |= bucket >> idBits << bits.Len32(uint32(max(last, 1)))
	if statement >= 1<<idBits {
		return "", 0, fmt.Errorf("a transactional table cannot have the bucket %d", bucket)
	}
	bucket %= 1 << idBits
	directory := fmt.Sprintf("delta_%07d_%07[1]d", txn.GetWriteId())
	if txn.GetStatement() >= 0 {
		directory += fmt.Sprintf("_%04d", statement)
	}
	if s.deletes() {
		directory = "delete_" + directory
	} else if txn.GetOverwrites() {
		directory = fmt.Sprintf("base_%07d", txn.GetWriteId())
	}
	name := fmt.Sprintf("bucket_%05d_%d", bucket, s.Attempt.Attempt)
	return joinPath(s.GetDirectory(), partition, directory, name), int64(1<<29 | bucket<<16 | statement), nil
}

// eventColumns holds those that a sink puts before the table's.
type eventColumns struct{ own, all []*columnar.Vector }

func (s *sink) asEvents(file *outFile, columns []*columnar.Vector, rows []columnar.Row) []*columnar.Vector {
	e := &s.events
	for _, t := range orc.EventTypes[len(e.own):] {
		e.own = append(e.own, s.Store.Vector(t))
	}
	write := s.GetTransaction().GetWriteId()
	for i, row := range rows {
		event := [...]int64{orc.OriginalWrite: write, orc.Bucket: file.property, orc.RowNumber: file.rows + int64(i), orc.CurrentWrite: write}
		if s.deletes() {
			event[orc.Operation] = deletion
			for field, item := range packed.All(columns[0].Value(row).String) {
				event[orc.OriginalWrite+field] = item.Int()
			}
		}
		for column, n := range event {
			e.own[column].Ints[row] = n
		}
	}
	if s.deletes() {
		return e.own
	}
	e.all = append(append(e.all[:0], e.own...), columns...)
	return e.all
}

// markVersion adds the file that says which version of the layout a directory has. Any task may be first.
func (s *sink) markVersion(file *outFile) {
	if !s.settings.Bool("hive.txn.write.acid.version.file", true) {
		return
	}
	err := s.writeFile(s.fs, file.content.path.Dir().Join("_orc_acid_version"), []byte("2"), false)
	if err != nil && !errors.Is(err, fs.ErrExist) {
		s.Log.Warn("A delta lacks the file that names its version", "error", err)
	}
}

func (t *task) writeFile(fsys vfs.FS, path vfs.Path, content []byte, overwrite bool) error {
	file, err := fsys.Create(t.ctx, path, overwrite)
	if err != nil {
		return err
	}
	defer file.Abort()
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}

// writeManifest lists the partitions and the files that are to be kept. It gets its name only when it is whole.
func (s *sink) writeManifest(files []string) error {
	if s.GetTransaction() == nil || len(files) == 0 && s.GetPartitions() == nil {
		return nil
	}
	var content []byte
	if s.GetPartitions() != nil {
		var names []string
		for _, p := range s.partitions {
			names = append(names, p.name)
		}
		content = appendTexts(content, names)
	}
	fsys, path, err := s.resolve(joinPath(s.GetTransaction().GetManifests(), s.fileName(s.Attempt.Task)+".manifest"))
	if err != nil {
		return err
	}
	work := path.Dir().Join(path.Name() + ".part")
	err = s.writeFile(fsys, work, appendTexts(content, files), true)
	if err != nil {
		return err
	}
	return fsys.Rename(s.ctx, work, path, false)
}

// appendTexts appends a count, and each text as Java's writeUTF does.
func appendTexts(dst []byte, texts []string) []byte {
	dst = binary.BigEndian.AppendUint32(dst, uint32(len(texts)))
	for _, text := range texts {
		encoded, _ := javaUnits(text)
		dst = append(binary.BigEndian.AppendUint16(dst, uint16(len(encoded))), encoded...)
	}
	return dst
}
