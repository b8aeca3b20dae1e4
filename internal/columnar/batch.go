package columnar

// Batch is up to [BatchSize] rows on their way through a query.
type Batch struct {
	// Rows lists the positions that are still part of the batch, in rising order. To drop rows,
	// point it at a shorter list of your own: its elements belong to whoever made it.
	Rows    []Row
	Columns []*Lazy
}

// Vector returns a column, which is filled at least for the batch's rows.
func (b *Batch) Vector(column int) *Vector { return b.Columns[column].For(b.Rows) }

// Lazy is a column that is filled when it is first needed, and only for the rows that are left by
// then. So a scan does not decode what a filter or a join has dropped. Several batches may share
// one, as long as each later batch has no row that an earlier one lacks.
type Lazy struct {
	Filled *Vector // nil until Fill has run; the owner clears it for each batch
	Fill   func(rows []Row) *Vector
}

// For returns the vector. If it is not filled yet, it is filled for rows.
func (l *Lazy) For(rows []Row) *Vector {
	if l.Filled == nil {
		l.Filled = l.Fill(rows)
	}
	return l.Filled
}
