package store

import (
	"database/sql"
	"errors"
)

// Querier is the store, a transaction or a plain database.
type Querier interface {
	Query(query string, args ...any) (*sql.Rows, error)
}

// Each scans every row into the places that fields names, and hands it to visit.
func Each[T any](q Querier, fields func(*T) []any, visit func(T) error, query string, args ...any) (err error) {
	rows, err := q.Query(query, args...)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for rows.Next() {
		var row T
		if err := rows.Scan(fields(&row)...); err != nil {
			return err
		}
		if err := visit(row); err != nil {
			return err
		}
	}
	return rows.Err()
}

// All returns every row; never nil.
func All[T any](q Querier, fields func(*T) []any, query string, args ...any) ([]T, error) {
	all := []T{}
	err := Each(q, fields, func(row T) error {
		all = append(all, row)
		return nil
	}, query, args...)
	return all, err
}

// One returns the only row, or nil when there is none.
func One[T any](q Querier, fields func(*T) []any, query string, args ...any) (*T, error) {
	all, err := All(q, fields, query, args...)
	if err != nil || len(all) == 0 {
		return nil, err
	}
	return &all[0], nil
}

// Column is the fields function of a query with one column.
func Column[T any](value *T) []any { return []any{value} }

// Value returns the only column of the only row, or its zero value.
func Value[T any](q Querier, query string, args ...any) (value T, err error) {
	found, err := One(q, Column[T], query, args...)
	if found != nil {
		value = *found
	}
	return value, err
}
