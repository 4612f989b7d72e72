package document

import (
	"context"
	"errors"
	"regexp"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"deskhand/app/formats"
)

// ErrNoPages says that a format has no pages, or that LibreOffice, which lays out Office files, is not installed.
var ErrNoPages = errors.New("cannot be shown as pages")

// toPDF prints nothing where there is no LibreOffice. Its argument is the format's extension.
const toPDF = `command -v soffice >/dev/null || exit 0
cd /tmp && cp /input "file.$1" && HOME=/tmp soffice --headless --convert-to pdf "file.$1" >&2 && cat file.pdf`

var pageCount = regexp.MustCompile(`(?s).*\nPages: +(\d+)\n`)

// Pages returns JPEG pictures, 1100 pixels wide, of at most limit pages from the start of a PDF or an Office file.
func (r Reader) Pages(ctx context.Context, name string, data []byte, limit int) ([][]byte, error) {
	s := sandbox{r.Programs}
	format, err := formats.Detect(name, data)
	if err != nil {
		return nil, err
	}
	switch format {
	case formats.PDF:
	case formats.DOCX, formats.PPTX, formats.XLSX, formats.XLS, formats.ODS:
		if data, err = s.parse(ctx, data, "sh", "-c", toPDF, "sh", strings.ToLower(string(format))); err != nil {
			return nil, err
		} else if len(data) == 0 {
			return nil, ErrNoPages
		}
	default:
		return nil, ErrNoPages
	}
	info, err := s.parse(ctx, data, "pdfinfo", "/input")
	if err != nil {
		return nil, err
	}
	count := pageCount.FindSubmatch(info)
	if count == nil {
		return nil, formats.ErrDamaged
	}
	pictures := make([][]byte, integer(string(count[1]), 0, max(limit, 0)))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for page := range pictures {
		group.Go(func() (err error) {
			// The height cuts off a page that is absurdly long.
			pictures[page], err = s.render(ctx, data, page, "-jpeg", "-scale-to-x", "1100", "-scale-to-y", "-1", "-H", "10000")
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return pictures, nil
}
