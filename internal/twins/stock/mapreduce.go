package stock

import (
	"context"
	"encoding/binary"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/shuffle"
	"github.com/tezling/tezling/internal/twins/mapred"
)

// identityMap is Mapper and IdentityMapper.
func identityMap(_ *mapred.Task, in ipo.Schema) (mapred.Map, error) {
	return mapred.Map{Writes: in, Run: func(_ context.Context, in ipo.Reader, out ipo.Writer) error {
		for key, value, ok := in.Next(); ok; key, value, ok = in.Next() {
			if err := out.Write(key, value); err != nil {
				return err
			}
		}
		return nil
	}}, nil
}

// inverseMap is InverseMapper.
func inverseMap(_ *mapred.Task, in ipo.Schema) (mapred.Map, error) {
	return mapred.Map{Writes: swapped(in), Run: func(_ context.Context, in ipo.Reader, out ipo.Writer) error {
		for key, value, ok := in.Next(); ok; key, value, ok = in.Next() {
			if err := out.Write(value, key); err != nil {
				return err
			}
		}
		return nil
	}}, nil
}

// TokenMapper is the twin of the mappers that write each word with the count 1:
// an IntWritable in the new API, and a LongWritable in the old.
func TokenMapper(api mapred.API) mapred.Mapper {
	count, one := writable.Int, writable.AppendInt32(nil, 1)
	if api == mapred.OldAPI {
		count, one = writable.Long, writable.AppendInt64(nil, 1)
	}
	return mapred.Mapper{API: api, New: func(_ *mapred.Task, in ipo.Schema) (mapred.Map, error) {
		return mapred.Map{
			Writes: ipo.Schema{Key: writable.Text.Class, Value: count.Class},
			Run:    func(_ context.Context, in ipo.Reader, out ipo.Writer) error { return writeWords(in, out, one) },
		}, takes("MAPPER", in, textLines)
	}}
}

// identityReduce is Reducer and IdentityReducer.
func identityReduce(_ *mapred.Task, in ipo.Schema) (mapred.Reduce, error) {
	return mapred.Reduce{Writes: in, Run: func(_ context.Context, in ipo.GroupReader, out ipo.Writer) error {
		varying, _ := in.(shuffle.VaryingKeys)
		for key, ok := in.NextKey(); ok; key, ok = in.NextKey() {
			for value, ok := in.NextValue(); ok; value, ok = in.NextValue() {
				if varying != nil {
					key = varying.Key()
				}
				if err := out.Write(key, value); err != nil {
					return err
				}
			}
		}
		return nil
	}}, nil
}

// sumInts is the IntSumReducer classes, of which that of WordCount takes only
// Text keys.
func sumInts(key string) func(*mapred.Task, ipo.Schema) (mapred.Reduce, error) {
	return func(_ *mapred.Task, in ipo.Schema) (mapred.Reduce, error) {
		return mapred.Reduce{Writes: in, Run: func(_ context.Context, in ipo.GroupReader, out ipo.Writer) error {
			return sumEach(in, withLastKey(in, out))
		}}, takes("REDUCER", in, ipo.Schema{Key: key, Value: writable.Int.Class})
	}
}

// sumLongs is LongSumReducer.
func sumLongs(_ *mapred.Task, in ipo.Schema) (mapred.Reduce, error) {
	serialized := make([]byte, 8)
	return mapred.Reduce{Writes: in, Run: func(_ context.Context, in ipo.GroupReader, out ipo.Writer) error {
		emit := withLastKey(in, out)
		for key, ok := in.NextKey(); ok; key, ok = in.NextKey() {
			var sum uint64
			for value, ok := in.NextValue(); ok; value, ok = in.NextValue() {
				sum += binary.BigEndian.Uint64(value)
			}
			binary.BigEndian.PutUint64(serialized, sum)
			if err := emit(key, serialized); err != nil {
				return err
			}
		}
		return nil
	}}, takes("REDUCER", in, ipo.Schema{Value: writable.Long.Class})
}

// withLastKey returns the function that writes a group's result. Under a grouping
// comparator, Java's key object has by then become the key of the last value.
func withLastKey(in ipo.GroupReader, out ipo.Writer) func(key, value []byte) error {
	if varying, ok := in.(shuffle.VaryingKeys); ok {
		return func(_, value []byte) error { return out.Write(varying.Key(), value) }
	}
	return out.Write
}

// takes leaves to Java the records that a class would fail to cast.
func takes(code string, got, want ipo.Schema) error {
	if !fits(got, want) {
		return ipo.Unsupportedf(code, "the records are of %v, and the class takes only %v", got, want)
	}
	return nil
}
