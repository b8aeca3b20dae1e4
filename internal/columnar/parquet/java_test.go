package parquet

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tezling/tezling/internal/base/javalang"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/convert"
	"github.com/tezling/tezling/internal/testkit/scantest"
	"github.com/tezling/tezling/internal/testkit/vfstest"
)

// trial is a request that Go and each of Hive's readers serve.
type trial struct {
	name, path string
	Request
}

func inBothReaders(name, path string, r Request) []trial {
	vectorized := r
	vectorized.Vectorized = true
	return []trial{{name + "/rows", path, r}, {name + "/vectors", path, vectorized}}
}

// compareWithHive also checks that skipping and lazy reads keep to those rows, in so many rounds.
func compareWithHive(t *testing.T, trials []trial, rounds int) {
	dir := t.TempDir()
	var commands []string
	for i, c := range trials {
		commands = append(commands, c.list(c.path, filepath.Join(dir, strconv.Itoa(i))))
	}
	scantest.Oracle(t, commands...)
	for i, c := range trials {
		t.Run(c.name, func(t *testing.T) {
			s := load(t, c.path)
			s.equalsListing(t, c.Request, filepath.Join(dir, strconv.Itoa(i)))
			if rounds > 0 {
				checkLazyReads(t, s, c.Request, rounds)
				checkSkipping(t, s, c.Request, 8*rounds)
			}
		})
	}
}

func TestEncodingsReadAsInHive(t *testing.T) {
	const rows = 6000
	files := map[string]string{
		"default":  "codec=SNAPPY",
		"plain":    "dictionary.bytes=0 page.rows=1500",
		"overflow": "codec=GZIP dictionary.bytes=3000 page.rows=100 group.bytes=300000",
		"deltas":   "codec=ZSTD version=v2 dictionary.bytes=0 page.rows=700",
		"mixed":    "codec=LZ4_RAW version=v2 dictionary.bytes=2000 page.rows=33",
		"split":    "version=v2 dictionary.bytes=0 split=true page.rows=1100",
	}
	dir := t.TempDir()
	var commands []string
	for name, settings := range files {
		commands = append(commands, write(filepath.Join(dir, name), allColumns, rows, settings))
	}
	scantest.Oracle(t, commands...)
	var trials []trial
	for name := range files {
		path := filepath.Join(dir, name)
		trials = append(trials, inBothReaders(name, path, load(t, path).flat())...)
	}
	compareWithHive(t, trials, 4)
}

// Every column is read as every type that Check accepts for it.
func TestConversionsAreHives(t *testing.T) {
	const types = `boolean tinyint smallint int bigint float double decimal(7,2) decimal(20,2) decimal(15,0) decimal(14,9)
		decimal(38,9) decimal(38,20) string varchar(4) char(4) char(30) binary date timestamp`
	path := filepath.Join(t.TempDir(), "file")
	scantest.Oracle(t, write(path, allColumns, 5000, "stretch=100 page.rows=100 dictionary.bytes=6000 broken=true"))
	s := load(t, path)
	var trials []trial
	for _, typeName := range strings.Fields(types) {
		for _, c := range inBothReaders(typeName, path, requestOf(t, "")) {
			for _, column := range s.Columns() {
				wider := c.Request
				wider.Fields = slices.Concat(c.Fields, requestOf(t, column.Name+":"+typeName).Fields)
				if s.Check(wider) == nil {
					c.Request = wider
				}
			}
			if len(c.Fields) == 0 {
				t.Fatalf("no column can be read as %s", c.name)
			}
			trials = append(trials, c)
		}
	}
	compareWithHive(t, trials, 4)
}

func TestColumnsAndSplitsAreHives(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	scantest.Oracle(t, write(path, "optional int64 ID; optional int32 twice; optional int32 Twice; optional binary s (STRING);", 3000, "group.bytes=9000"))
	byPosition := requestOf(t, "a:bigint b:int c:bigint d:string added:date")
	byPosition.ByPosition = true
	trials := slices.Concat(
		inBothReaders("names", path, requestOf(t, "s:string missing:int twice:int id:bigint")),
		inBothReaders("positions", path, byPosition))
	second := load(t, path).groups[1].chunks[0]
	for _, edge := range []int64{second.start + 1, second.firstDataPage, second.firstDataPage + 1} {
		before, after := requestOf(t, "id:bigint"), requestOf(t, "id:bigint")
		before.Length, after.Start = edge, edge
		trials = append(trials, inBothReaders(fmt.Sprint("before ", edge), path, before)...)
		trials = append(trials, inBothReaders(fmt.Sprint("after ", edge), path, after)...)
	}
	compareWithHive(t, trials, 0)
}

func TestCalendarsAndZonesAreHives(t *testing.T) {
	footers := []string{
		"",
		"writer.time.zone=America/New_York",
		"writer.time.zone=Australia/Lord_Howe writer.zone.conversion.legacy=true writer.date.proleptic=true",
		"writer.zone.conversion.legacy=false writer.date.proleptic=false",
	}
	options := []Request{
		{},
		{Zone: "America/Los_Angeles"},
		{Zone: "Europe/Berlin", ProlepticByDefault: true, ModernZonesByDefault: true},
		{Zone: "Asia/Kolkata", ShiftForeignZones: true},
	}
	dir := t.TempDir()
	var commands, paths []string
	for i, footer := range footers {
		paths = append(paths, filepath.Join(dir, strconv.Itoa(i)))
		commands = append(commands, write(paths[i], "optional int32 day (DATE); optional int96 time;"+int64Times, 2500, "stretch=50 page.rows=50 "+footer))
	}
	scantest.Oracle(t, commands...)
	for _, path := range paths[:2] {
		foreign := bytes.Replace(readFile(t, path), []byte("parquet-mr version"), []byte("other-tool version"), 1)
		vfstest.Must(t, os.WriteFile(path+"-foreign", foreign, 0o644))
		paths = append(paths, path+"-foreign")
	}
	var trials []trial
	for _, path := range paths {
		all := load(t, path).everything()
		for _, r := range options {
			r.Length, r.Fields = all.Length, all.Fields
			trials = append(trials, inBothReaders(filepath.Base(path)+"/"+r.Zone, path, r)...)
		}
	}
	compareWithHive(t, trials, 1)
}

// oddSeconds returns instants around the days where calendars part or end, and some of any year.
func oddSeconds() (seconds []int64) {
	days := []int64{firstDayOfYear1, convert.FirstGregorianDay, lastKnownDay - 3}
	for _, year := range []int{1900, 2038, 10000} {
		days = append(days, time.Date(year, time.January, 1, 0, 0, 0, 0, time.UTC).Unix()/secondsPerDay)
	}
	for day := int64(firstDayOfYear1); day < convert.FirstGregorianDay; day++ {
		if isJulianLeapDay(day) {
			days = append(days, day)
		}
	}
	for _, day := range days {
		for hour := int64(-72); hour < 72; hour += 5 {
			seconds = append(seconds, day*secondsPerDay+hour*3600)
		}
	}
	random := rand.New(rand.NewPCG(7, 8))
	for range 3000 {
		seconds = append(seconds, firstDayOfYear1*secondsPerDay+random.Int64N(lastKnownDay*secondsPerDay>>random.IntN(8)))
	}
	return seconds
}

// From the last day before the year 1 on, Go fails on an INT96 exactly where Hive does.
func TestOddTimestampsAreHives(t *testing.T) {
	stored, seconds := filepath.Join(t.TempDir(), "stored"), oddSeconds()
	var lines bytes.Buffer
	for _, second := range seconds {
		day, ofDay := javalang.FloorDivMod(second, secondsPerDay)
		fmt.Fprintln(&lines, day+julianDayOf1970, ofDay*1e9)
	}
	vfstest.Must(t, os.WriteFile(stored, lines.Bytes(), 0o644))
	var commands []string
	conversions := make(map[string]conversion)
	for i, id := range []string{"UTC", "America/Los_Angeles", "Asia/Tokyo", "Europe/London", "Australia/Sydney", "GMT-03:30"} {
		zone, err := convert.LoadZone(id)
		vfstest.Must(t, err)
		for _, legacy := range []bool{false, true} {
			listing := fmt.Sprint(stored, "-", i, legacy)
			commands = append(commands, command("clocks", stored, strconv.FormatBool(legacy), listing, id, ""))
			conversions[listing] = conversion{zone: zone, legacy: legacy}
		}
	}
	scantest.Oracle(t, commands...)
	for listing, c := range conversions {
		for i, want := range strings.Fields(string(readFile(t, listing))) {
			day, ofDay := javalang.FloorDivMod(seconds[i], secondsPerDay)
			got := "fails"
			if second, ok := c.clock(day, ofDay); ok {
				got = string(convert.Timestamp(second, 0).Append(nil, 0))
			}
			if got != want && (got != "fails" || day >= firstDayOfYear1-1) {
				t.Errorf("%s: second %d of day %d is %s, and for Hive %s", filepath.Base(listing), ofDay, day, got, want)
				break
			}
		}
	}
}

// Chunks here are many windows long, and some pages are larger than a window.
func TestLargeChunks(t *testing.T) {
	const memoryLimit = 24 << 20
	dir := t.TempDir()
	wide, long := filepath.Join(dir, "wide"), filepath.Join(dir, "long")
	scantest.Oracle(t,
		command("lineitem", wide, lineitemColumns, "250000", "", ""),
		write(long, "required int32 id; optional binary text (STRING);", 2500, "repeats=700 codec=SNAPPY"))
	for _, path := range []string{wide, long} {
		s := load(t, path)
		vfstest.Must(t, readAll(memory.NewLedger(memoryLimit).Open(), s.File, s.reader, s.everything()))
	}
	comments := requestOf(t, "orderkey:bigint comment:varchar(44)")
	comments.Vectorized = true
	compareWithHive(t, []trial{{"wide", wide, comments}, {"long", long, load(t, long).everything()}}, 1)

	load(t, wide).checkShares(t, comments)

	s, rows := load(t, wide), 0
	scantest.EachBatch(t, s.scan(t, comments), func(scanner columnar.Scanner, size int) {
		rows += size
		if int64(rows) == s.Rows() {
			_, err := scanner.Column(1, columnar.FirstRows(size))
			vfstest.Must(t, err)
		}
	})
	if size := s.groups[0].chunks[15].size(); s.reader.BytesRead > size/2 {
		t.Errorf("the last comments took %d bytes of %d to read", s.reader.BytesRead, size)
	}
	s = load(t, long)
	scantest.EachBatch(t, s.scan(t, s.everything()), func(_ columnar.Scanner, size int) {
		if size > columnar.BatchSize/2 {
			t.Errorf("a batch has %d long strings", size)
		}
	})
}
