package index

import (
	"encoding/binary"
	"math/bits"
)

// Key joins a table's tag and numbers, none negative, so that keys sort by the
// numbers and a shorter key is a prefix of the longer ones.
func Key(table byte, numbers ...int64) string {
	key := append(make([]byte, 0, 64), table)
	for _, n := range numbers {
		width := (bits.Len64(uint64(n)) + 7) / 8
		key = append(key, byte(width))
		for i := width - 1; i >= 0; i-- {
			key = append(key, byte(n>>(8*i)))
		}
	}
	return string(key)
}

// Last returns the last number of a key made by [Key].
func Last(key string) (n int64) {
	for rest := key[1:]; rest != ""; rest = rest[1+rest[0]:] {
		n = 0
		for _, b := range []byte(rest[1 : 1+rest[0]]) {
			n = n<<8 | int64(b)
		}
	}
	return n
}

// A Writer packs fields into a value.
type Writer []byte

// Int appends numbers.
func (w *Writer) Int(numbers ...int64) {
	for _, n := range numbers {
		*w = binary.AppendUvarint(*w, uint64(n))
	}
}

// Bool appends a flag.
func (w *Writer) Bool(b bool) {
	if b {
		w.Int(1)
	} else {
		w.Int(0)
	}
}

// Text appends strings.
func (w *Writer) Text(texts ...string) {
	for _, s := range texts {
		w.Int(int64(len(s)))
		*w = append(*w, s...)
	}
}

// Texts appends a list of strings.
func (w *Writer) Texts(list []string) {
	w.Int(int64(len(list)))
	w.Text(list...)
}

// A Reader takes from a value the fields that a [Writer] put there, in order.
// A value that was packed another way counts as damage; see [Guard].
type Reader string

// length takes the number of bytes or items that follow.
func (r *Reader) length() int {
	n := r.Int()
	if n < 0 || n > int64(len(*r)) {
		panic(damage{})
	}
	return int(n)
}

// Int takes a number.
func (r *Reader) Int() int64 {
	var n uint64
	for i, b := range []byte(*r) {
		n |= uint64(b&0x7f) << (7 * i)
		if b < 0x80 {
			*r = (*r)[i+1:]
			return int64(n)
		}
	}
	panic(damage{})
}

// Bool takes a flag.
func (r *Reader) Bool() bool { return r.Int() == 1 }

// Text takes a string.
func (r *Reader) Text() string {
	if s := *r; s != "" && s[0] < 0x80 && int(s[0]) < len(s) { // most texts are short
		*r = s[1+s[0]:]
		return string(s[1 : 1+s[0]])
	}
	length := r.length()
	s := (*r)[:length]
	*r = (*r)[length:]
	return string(s)
}

// Texts takes a list of strings.
func (r *Reader) Texts() []string {
	list := make([]string, r.length())
	for i := range list {
		list[i] = r.Text()
	}
	return list
}
