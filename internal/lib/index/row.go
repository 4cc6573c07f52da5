package index

// A Row packs the columns of a value, or unpacks them. One function names each
// column once, and serves both ways, so that the two cannot disagree:
//
//	func columns(r *index.Row, p *Person) {
//		index.Text(r, &p.Name)
//		index.Int(r, &p.Age)
//	}
type Row struct {
	unpacking bool
	in        Reader
	out       Writer
}

// Pack returns the stored form of a value.
func Pack[V any](value *V, columns func(*Row, *V)) string {
	r := Row{out: make(Writer, 0, 128)}
	columns(&r, value)
	return string(r.out)
}

// Unpack reads what [Pack] made with the same columns.
func Unpack[V any](packed string, columns func(*Row, *V)) (value V) {
	columns(&Row{unpacking: true, in: Reader(packed)}, &value)
	return value
}

// Int is a column that holds a number.
func Int[N ~int | ~int64](r *Row, n *N) {
	if r.unpacking {
		*n = N(r.in.Int())
	} else {
		r.out.Int(int64(*n))
	}
}

// Ints is a column that holds a list of numbers.
func Ints[N ~int64](r *Row, list *[]N) {
	if !r.unpacking {
		r.out.Int(int64(len(*list)))
	} else {
		*list = make([]N, r.in.length())
	}
	for i := range *list {
		Int(r, &(*list)[i])
	}
}

// Text is a column that holds a string.
func Text[S ~string](r *Row, s *S) {
	if r.unpacking {
		*s = S(r.in.Text())
	} else {
		r.out.Text(string(*s))
	}
}

// Texts is a column that holds a list of strings.
func Texts(r *Row, list *[]string) {
	if r.unpacking {
		*list = r.in.Texts()
	} else {
		r.out.Texts(*list)
	}
}

// Bool is a column that holds a truth value.
func Bool(r *Row, b *bool) {
	if r.unpacking {
		*b = r.in.Bool()
	} else {
		r.out.Bool(*b)
	}
}
