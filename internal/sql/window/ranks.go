package window

import "github.com/tezling/tezling/internal/columnar"

func rowNumber(*Reader, Call, []Column) Function {
	return func(p Span, row int64) columnar.Value { return integer(row - p.Start + 1) }
}

func rank(r *Reader, _ Call, _ []Column) Function {
	peers := r.peers()
	return func(p Span, row int64) columnar.Value { return integer(peers(p, row).Start - p.Start + 1) }
}

func denseRank(r *Reader, _ Call, _ []Column) Function {
	peers := r.peers()
	var groups int64
	return func(p Span, row int64) columnar.Value {
		if row == p.Start {
			groups = 0
		}
		if peers(p, row).Start == row {
			groups++
		}
		return integer(groups)
	}
}

func percentRank(r *Reader, _ Call, _ []Column) Function {
	peers := r.peers()
	return func(p Span, row int64) columnar.Value {
		return columnar.Value{Float: float64(peers(p, row).Start-p.Start) / float64(max(p.End-p.Start-1, 1))}
	}
}

func cumeDist(r *Reader, _ Call, _ []Column) Function {
	peers := r.peers()
	return func(p Span, row int64) columnar.Value {
		return columnar.Value{Float: float64(peers(p, row).End-p.Start) / float64(p.End-p.Start)}
	}
}

// ntile gives the rows that are left over to the first tiles.
func ntile(_ *Reader, call Call, _ []Column) Function {
	return func(p Span, row int64) columnar.Value {
		size, larger := (p.End-p.Start)/call.Count, (p.End-p.Start)%call.Count
		position := row - p.Start
		if position < larger*(size+1) {
			return integer(position/(size+1) + 1)
		}
		return integer((position-larger)/size + 1)
	}
}
