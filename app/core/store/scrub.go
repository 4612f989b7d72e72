package store

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/binary"
	"errors"
	"net/url"
	"path/filepath"
	"slices"
	"time"
)

const (
	pagesAtOnce = 128
	// mostPages keeps the first byte of a page number, which starts every page that is not a b-tree's, below that of any b-tree page.
	mostPages = 1 << 25
	// readersPause is how long the writer has between two tries to empty the log.
	readersPause = 200 * time.Millisecond
)

// Scrub leaves no byte of what was deleted in the database's files. The writer waits only for moments.
//
// secure_delete overwrites a row where it is. It misses the copies that stay in the unused middle of a page
// whose rows were moved, and the page's earlier versions in the write-ahead log.
func (s *Store) Scrub(ctx context.Context) (err error) {
	// The site's own connections are defensive, and may not write a page.
	raw, err := open(filepath.Join(s.app.DataDir(), "data.db"), url.Values{"_txlock": {"immediate"}, "_pragma": {"busy_timeout(20)", "synchronous(FULL)"}})
	if err != nil {
		return err
	}
	db := raw.DB()
	db.SetMaxOpenConns(1)
	defer func() { err = errors.Join(err, db.Close()) }()
	stale, err := stalePages(ctx, s)
	if err != nil {
		return err
	}
	for pages := range slices.Chunk(stale, pagesAtOnce) {
		if err := s.betweenWrites(ctx, func() error { return wipe(ctx, db, pages) }); err != nil {
			return err
		}
	}
	return s.emptyLog(ctx, db)
}

// betweenWrites borrows the writer's one connection, so that it waits its turn instead of finding the database locked.
func (s *Store) betweenWrites(ctx context.Context, fn func() error) error {
	turn, err := s.writes.db.Conn(ctx)
	if err != nil {
		return err
	}
	return errors.Join(fn(), turn.Close())
}

// unused is the part of a b-tree page between its list of rows and the rows themselves. See sqlite.org/fileformat.html.
func unused(number int64, page []byte) []byte {
	header := 0
	if number == 1 {
		header = 100
	}
	start := header + 2*int(binary.BigEndian.Uint16(page[header+3:]))
	switch page[header] {
	case 2, 5: // interior
		start += 12
	case 10, 13: // leaf
		start += 8
	default:
		return nil
	}
	if end := int(binary.BigEndian.Uint16(page[header+5:])); start <= end && end <= len(page) {
		return page[start:end]
	}
	return nil
}

func stalePages(ctx context.Context, q Querier) (stale []int64, err error) {
	type row struct {
		number int64
		page   sql.RawBytes
	}
	err = Each(q, func(r *row) []any { return []any{&r.number, &r.page} }, func(r row) error {
		if r.number >= mostPages {
			return errors.New("a database of more than 128 GB cannot be scrubbed")
		}
		if gap := unused(r.number, r.page); bytes.Count(gap, []byte{0}) < len(gap) {
			stale = append(stale, r.number)
		}
		return ctx.Err()
	}, `SELECT pgno, data FROM sqlite_dbpage`)
	return stale, err
}

// wipe reads each page again, since the site has gone on writing.
func wipe(ctx context.Context, db *sql.DB, pages []int64) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // after a commit there is nothing to undo
	for _, number := range pages {
		page, err := Value[[]byte](tx, `SELECT data FROM sqlite_dbpage WHERE pgno = ?`, number)
		if err != nil {
			return err
		}
		clear(unused(number, page))
		if _, err := tx.ExecContext(ctx, `UPDATE sqlite_dbpage SET data = ? WHERE pgno = ?`, page, number); err != nil {
			return err
		}
	}
	return tx.Commit()
}

// emptyLog waits out whoever is still reading from before. The bulk is copied first, while the writer goes on.
func (s *Store) emptyLog(ctx context.Context, db *sql.DB) error {
	for {
		var busy, frames, copied int
		err := db.QueryRowContext(ctx, `PRAGMA wal_checkpoint(PASSIVE)`).Scan(&busy, &frames, &copied)
		if err == nil {
			err = s.betweenWrites(ctx, func() error {
				return db.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, &frames, &copied)
			})
		}
		if err != nil || busy == 0 {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(readersPause):
		}
	}
}
