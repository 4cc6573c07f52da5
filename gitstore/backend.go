package gitstore

import (
	"errors"
	"math"
)

// errMoved reports that a ref no longer had the value that a swap expected.
var errMoved = errors.New("the ref moved")

// packThreshold is the number of objects from which a write makes one pack in
// place of loose files. Git draws the line at the same place.
const packThreshold = 100

// whole is the limit of a read that needs all of an object.
const whole = math.MaxInt64

// A backend stores objects and refs. It is not safe for concurrent reads.
type backend interface {
	// readRef returns "" if the ref does not exist.
	readRef(name string) (ID, error)
	// readObject may stop after the first limit bytes, unless limit is whole.
	readObject(id ID, limit int64) (object, error)
	// write stores objects so that they are durable before the next swapRef is.
	// Until release is called, no repack discards them as unreachable.
	write(objects []object) (release func(), err error)
	// swapRef durably moves a ref from old ("" for none) to next, or returns
	// errMoved. The caller holds the store's write lock.
	swapRef(name string, old, next ID) error
	close() error
}
