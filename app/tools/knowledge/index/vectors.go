package index

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"slices"
	"sync"
	"sync/atomic"
)

// vectors is a file of one line, which names the length and the model, and then records of one size: a CRC-32, the
// passage's id, a scale, and a byte for each dimension. A record with a wrong sum is free. Memory holds only the signs.
type vectors struct {
	path   string
	mutex  sync.RWMutex
	file   *os.File
	closed bool
	// damaged is set once a record that was sound no longer reads so.
	damaged atomic.Bool

	model  string
	length int
	slots  map[int64]int32
	free   []int32
	codes  []uint64
}

const (
	idAt, scaleAt, valuesAt = 4, 12, 16
	headerLayout            = "%d %q\n"
	maxLength               = 1 << 16
)

func (v *vectors) header() string  { return fmt.Sprintf(headerLayout, v.length, v.model) }
func (v *vectors) recordSize() int { return valuesAt + v.length }

func (v *vectors) offset(slot int32) int64 {
	return int64(len(v.header())) + int64(slot)*int64(v.recordSize())
}

func (v *vectors) code(slot int32) []uint64 {
	size := (v.length + 63) / 64
	return v.codes[int(slot)*size:][:size]
}

// write loads the file at its first use.
func (v *vectors) write(change func() error) error {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if v.closed {
		return ErrClosed
	}
	if v.file == nil {
		if err := v.load(); err != nil {
			return err
		}
	}
	return change()
}

func (v *vectors) read(use func(*vectors) error) error {
	v.mutex.RLock()
	if v.file == nil {
		v.mutex.RUnlock()
		return v.write(func() error { return use(v) })
	}
	defer v.mutex.RUnlock()
	return use(v)
}

func (v *vectors) load() (err error) {
	if v.file, err = os.OpenFile(v.path, os.O_RDWR|os.O_CREATE, 0o600); err != nil {
		return err
	}
	v.slots = map[int64]int32{}
	reader := bufio.NewReaderSize(v.file, 1<<16)
	line, _ := reader.ReadSlice('\n')
	if _, err := fmt.Sscanf(string(line), headerLayout, &v.length, &v.model); err != nil || v.length < 1 || v.length > maxLength || v.header() != string(line) {
		return v.reset("", 0)
	}
	record := make([]byte, v.recordSize())
	for slot := int32(0); ; slot++ {
		if _, err := io.ReadFull(reader, record); err != nil {
			// What cannot be read is embedded again.
			return v.file.Truncate(v.offset(slot))
		}
		v.codes = append(v.codes, codeOf(record)...)
		id := int64(binary.LittleEndian.Uint64(record[idAt:])) //nolint:gosec // the same bits
		if _, twice := v.slots[id]; twice || !sound(record) {
			v.free = append(v.free, slot)
		} else {
			v.slots[id] = slot
		}
	}
}

func sound(record []byte) bool {
	return binary.LittleEndian.Uint32(record) == crc32.ChecksumIEEE(record[idAt:])
}

func codeOf(record []byte) []uint64 {
	values := make([]int8, len(record)-valuesAt)
	for i := range values {
		values[i] = int8(record[valuesAt+i]) //nolint:gosec // the same bits
	}
	return signs(values)
}

func (v *vectors) reset(model string, length int) error {
	v.model, v.length, v.slots, v.free, v.codes = model, length, map[int64]int32{}, nil, nil
	// The old records must be gone before a header can claim them for another model.
	if err := errors.Join(v.file.Truncate(0), v.file.Sync()); err != nil || length == 0 {
		return err
	}
	_, err := v.file.WriteAt([]byte(v.header()), 0)
	return err
}

func (v *vectors) set(model string, id int64, vector []float32) error {
	return v.write(func() error {
		if model != v.model || len(vector) != v.length {
			if err := v.reset(model, len(vector)); err != nil {
				return err
			}
		}
		record := encode(id, unit(vector))
		slot, known := v.slots[id]
		if !known && len(v.free) == 0 {
			v.free, v.codes = append(v.free, int32(len(v.slots))), append(v.codes, codeOf(record)...) //nolint:gosec // far fewer than 2^31
		}
		if !known {
			slot = v.free[len(v.free)-1]
		}
		if _, err := v.file.WriteAt(record, v.offset(slot)); err != nil {
			return err
		}
		if !known {
			v.slots[id], v.free = slot, v.free[:len(v.free)-1]
		}
		copy(v.code(slot), codeOf(record))
		return nil
	})
}

func encode(id int64, vector []float32) []byte {
	record := make([]byte, valuesAt+len(vector))
	scale := max(slices.Max(vector), -slices.Min(vector), 1e-9) / math.MaxInt8
	for i, value := range vector {
		record[valuesAt+i] = byte(int8(math.Round(float64(value / scale)))) //nolint:gosec // the same bits
	}
	binary.LittleEndian.PutUint64(record[idAt:], uint64(id)) //nolint:gosec // the same bits
	binary.LittleEndian.PutUint32(record[scaleAt:], math.Float32bits(scale))
	binary.LittleEndian.PutUint32(record, crc32.ChecksumIEEE(record[idAt:]))
	return record
}

// similarity is the cosine of a stored vector and one of length 1. It reads into record.
func (v *vectors) similarity(slot int32, asked []float32, record []byte) (_ float32, ok bool) {
	if _, err := v.file.ReadAt(record, v.offset(slot)); err != nil || !sound(record) {
		v.damaged.Store(true)
		return 0, false
	}
	var sum float32
	for i, value := range record[valuesAt:] {
		sum += float32(int8(value)) * asked[i] //nolint:gosec // the same bits
	}
	return min(1, sum*math.Float32frombits(binary.LittleEndian.Uint32(record[scaleAt:]))), true
}

func (v *vectors) remove(ids []int64) error {
	if len(ids) == 0 {
		return nil
	}
	return v.write(func() error {
		for _, id := range ids {
			if slot, ok := v.slots[id]; ok {
				if err := v.blank(slot); err != nil {
					return err
				}
				v.free = append(v.free, slot)
				delete(v.slots, id)
			}
		}
		return nil
	})
}

func (v *vectors) blank(slot int32) error {
	_, err := v.file.WriteAt(make([]byte, v.recordSize()), v.offset(slot))
	return err
}

// keepOnly blanks every record but those of the ids, which are in order. After a crash there may be others.
func (v *vectors) keepOnly(ids []int64) error {
	return v.write(func() error {
		for id, slot := range v.slots {
			if _, ok := slices.BinarySearch(ids, id); !ok {
				v.free = append(v.free, slot)
				delete(v.slots, id)
			}
		}
		for _, slot := range v.free {
			if err := v.blank(slot); err != nil {
				return err
			}
		}
		return v.file.Sync()
	})
}

// unload has the next use read the file anew.
func (v *vectors) unload() {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if v.file != nil {
		v.file.Close()
	}
	v.file, v.free, v.codes = nil, nil, nil
	v.damaged.Store(false)
}

func (v *vectors) close() error {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	file := v.file
	if v.file, v.closed = nil, true; file == nil {
		return nil
	}
	return file.Close()
}
