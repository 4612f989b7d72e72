package document

import (
	"context"
	_ "embed"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"deskhand/app/formats"
)

const (
	// maxOCRPages is for one call of Read. A page takes about three seconds of a core.
	maxOCRPages = 100
	maxPixels   = 120_000_000
)

//go:embed picture.py
var pictureScript string

var orientation = regexp.MustCompile(`Rotate: ([1-9]\d+)`)

func (r *reading) image(ctx context.Context, doc *Document, data []byte) error {
	sizes, err := r.parse(ctx, data, "python", "-c", pictureScript)
	if err != nil {
		return err
	}
	var all []int
	for i, pixels := range strings.Fields(string(sizes)) {
		if integer(pixels, 0, maxPixels+1) > maxPixels {
			return fmt.Errorf("has more than %d million pixels; save a smaller copy and attach that", maxPixels/1_000_000)
		}
		all = append(all, i)
	}
	return r.addScans(ctx, doc, make([]string, len(all)), all, func(ctx context.Context, page int) (scan, error) {
		return r.recognize(ctx, data, page)
	})
}

// addScans adds the pages to the document, each of the wanted ones with what OCR finds on it, and notes how each fared.
func (r *reading) addScans(ctx context.Context, doc *Document, pages []string, wanted []int, recognize func(context.Context, int) (scan, error)) error {
	allowed := min(len(wanted), maxOCRPages-r.ocrPages)
	r.ocrPages += allowed
	scans, failures := make([]scan, allowed), make([]error, allowed)
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, page := range wanted[:allowed] {
		group.Go(func() error {
			if scans[i], failures[i] = recognize(groupCtx, page); isSandboxError(failures[i]) {
				return failures[i]
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	var read, unsure, empty, damaged []int
	for i, page := range wanted[:allowed] {
		found := unseen(scans[i].text(), pages[page])
		switch {
		case failures[i] != nil:
			damaged = append(damaged, page)
		case found != "" && scans[i].isSure():
			read = append(read, page)
		case found != "":
			unsure = append(unsure, page)
		case pages[page] == "":
			empty = append(empty, page)
		}
		pages[page], doc.Blurred = join(pages[page], found), append(doc.Blurred, scans[i].blurred()...)
	}
	if len(damaged) == len(pages) && !slices.ContainsFunc(pages, func(page string) bool { return page != "" }) {
		return formats.ErrDamaged
	}
	doc.addPages("page", pages)
	doc.Partial = doc.Partial || len(unsure)+len(damaged)+len(wanted[allowed:]) > 0
	doc.notePages(read, "Read by OCR, which can mistake characters")
	doc.notePages(unsure, "Hard to read by OCR, so check the text against the original")
	doc.notePages(empty, "No text was found")
	doc.notePages(damaged, "Not read, being damaged")
	doc.notePages(wanted[allowed:], fmt.Sprintf("Not read by OCR, being past its limit of %d pages", maxOCRPages))
	return nil
}

// notePages names pages by their numbers, as in "pages 2, 5-9".
func (d *Document) notePages(indexes []int, what string) {
	var runs []string
	for i, index := range indexes {
		if number := strconv.Itoa(index + 1); i == 0 || indexes[i-1] != index-1 {
			runs = append(runs, number)
		} else if i == len(indexes)-1 || indexes[i+1] != index+1 {
			runs[len(runs)-1] += "-" + number
		}
	}
	if len(indexes) == 1 {
		d.remark("%s: page %s.", what, runs[0])
	} else if len(indexes) > 1 {
		d.remark("%s: pages %s.", what, strings.Join(runs, ", "))
	}
}

func (s sandbox) words(ctx context.Context, picture []byte) (scan, error) {
	found, err := s.Output(ctx, picture, "tesseract", "/input", "-", "--dpi", "300", "-l", "por+eng", "-c", "tessedit_create_tsv=1")
	if err != nil {
		return nil, sandboxError{fmt.Errorf("could not be read by OCR: %w", err)}
	}
	return parseScan(string(found)), nil
}

// recognize reads one page of a picture. Most pages are upright, so only a poor reading raises the question of which way is up.
func (s sandbox) recognize(ctx context.Context, picture []byte, page int) (scan, error) {
	read := func(turn string) (prepared []byte, _ scan, err error) {
		if prepared, err = s.parse(ctx, picture, "python", "-c", pictureScript, strconv.Itoa(page), turn); err != nil {
			return nil, nil, err
		}
		words, err := s.words(ctx, prepared)
		return prepared, words, err
	}
	prepared, first, err := read("0")
	if err != nil || len(first) == 0 || first.isSure() {
		return first, err
	}
	// This fails on a page with too few characters to tell.
	report, err := s.parse(ctx, prepared, "tesseract", "/input", "-", "--dpi", "300", "--psm", "0", "-c", "min_characters_to_try=10")
	if isSandboxError(err) {
		return nil, err
	}
	if turn := orientation.FindSubmatch(report); turn != nil {
		if _, turned, err := read(string(turn[1])); err != nil || turned.sureness() > first.sureness() {
			return turned, err
		}
	}
	return first, nil
}
