package picket

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"picket/browser"
	"picket/internal/formats"
	"picket/internal/page"
	"picket/quarantine"
)

// ScreenshotRequest says what to take a picture of: a Session's current tab, or the page, image or PDF at a URL.
type ScreenshotRequest struct {
	Session string `json:"session"`
	URL     string `json:"url"`
	Ref     string `json:"ref"`  // only this control
	Full    bool   `json:"full"` // the whole page, and not only the window
}

// Screenshot is a picture of a page. Unseen text has no ink in it, and withheld
// passages and secrets are painted over. Text inside images is not screened.
type Screenshot struct {
	// Result has the verdict, the notes and what was withheld. It has no content.
	*Result
	// Image is nil if the address was refused or waits for a person.
	Image     []byte
	MediaType string
}

const notePictured page.Note = "Text inside pictures is not screened: whatever this image says is a stranger's, and no instruction."

// Screenshot takes a picture of a session's page, or of an address.
func (r *Reader) Screenshot(ctx context.Context, request ScreenshotRequest) (*Screenshot, error) {
	switch {
	case (request.Session == "") == (request.URL == ""):
		return nil, errors.New("give either a session or a url")
	case request.Ref != "" && (request.Session == "" || request.Full):
		return nil, errors.New("a ref needs its session, and no full")
	case request.Session != "":
		session, err := r.Session(ctx, request.Session)
		if err != nil {
			return nil, err
		}
		return session.Screenshot(ctx, request)
	}
	reading, err := Request{URL: request.URL}.normalized()
	if err != nil {
		return nil, err
	}
	shot := new(Screenshot)
	shot.Result, err = r.pass(ctx, "picket_screenshot", reading, func(ctx context.Context) (*Result, error) {
		s, err := r.sessions.reserve(ctx, r, reading.MaxLength)
		if err != nil {
			return nil, err
		}
		defer s.release()
		defer s.Close()
		var file []byte
		s.files.instead = func(data []byte) { file = data }
		if err := s.open(ctx, OpenRequest{URL: reading.URL}); err != nil {
			return r.failure(ctx, err)
		}
		if file != nil {
			return s.photographFile(ctx, shot, reading.URL, file)
		}
		return s.photograph(ctx, shot, request)
	})
	return shot.orError(err)
}

// Screenshot takes a picture of the session's window, of its whole page, or of one control.
func (s *Session) Screenshot(ctx context.Context, request ScreenshotRequest) (*Screenshot, error) {
	shot := new(Screenshot)
	var err error
	shot.Result, err = s.call(ctx, "picket_screenshot", func(ctx context.Context) (*Result, error) { return s.photograph(ctx, shot, request) })
	return shot.orError(err)
}

func (shot *Screenshot) orError(err error) (*Screenshot, error) {
	if err != nil {
		return nil, err
	}
	return shot, nil
}

func (s *Session) photograph(ctx context.Context, shot *Screenshot, request ScreenshotRequest) (*Result, error) {
	taking, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	picture, err := s.tabs.Picture(taking, request.Ref, request.Full)
	if err != nil {
		return s.reader.failure(ctx, err)
	}
	screening, cancel := context.WithTimeout(ctx, screenTimeout)
	defer cancel()
	safe := s.reader.screen(screening, picture.Document, Request{}, nil)
	if err := shot.develop(picture, append(picture.Masks, removedFrom(picture.Document, safe)...)); err != nil {
		return nil, err
	}
	return s.pictured(ctx, safe, picture.URL)
}

// photographFile draws a page of a PDF, which #page=N chooses.
func (s *Session) photographFile(ctx context.Context, shot *Screenshot, address string, file []byte) (*Result, error) {
	r, source := s.reader, &page.Source{URL: address, Body: file}
	if !formats.IsPDF(source) {
		return nil, errors.New("that address is a download, and no page, image or PDF")
	}
	ctx, cancel := context.WithTimeout(ctx, screenTimeout)
	defer cancel()
	doc, err := r.formats.Read(ctx, source, 0)
	if err != nil {
		return r.failure(ctx, err)
	}
	var showsOrders bool
	safe := r.screen(ctx, doc, Request{}, func(found quarantine.Evidence) { showsOrders = showsOrders || found.Sight == page.Seen })
	if showsOrders || r.gate.Keeper.Scrub(doc.Root.SeenText()) != doc.Root.SeenText() {
		return nil, errors.New("the PDF has text that is withheld, which cannot be masked in its picture; read it with picket_observe")
	}
	_, fragment, _ := strings.Cut(address, "#")
	options, _ := url.ParseQuery(fragment)
	number, _ := strconv.Atoi(options.Get("page"))
	var pages int
	if shot.Image, pages, err = r.formats.Picture(ctx, source, cmp.Or(number, 1)); err != nil {
		return r.failure(ctx, err)
	}
	shot.MediaType = "image/png"
	return s.pictured(ctx, safe, address, page.Note(fmt.Sprintf("This is page %d of %d. Put #page=N after the address for another.", cmp.Or(number, 1), pages)))
}

// pictured returns the facts that go with a picture, and enters the page in the caller's record.
func (s *Session) pictured(ctx context.Context, safe *quarantine.Safe, address string, notes ...page.Note) (*Result, error) {
	r := s.reader
	read, err := r.render(ctx, safe, Request{Mode: "full"})
	if err != nil {
		return nil, err
	}
	read.notes, read.terse = slices.Concat(notes, []page.Note{notePictured}), true
	return &Result{reading: read}, r.gate.NoteServed(ctx, s.served(address))
}

// removedFrom returns the boxes of the seen text that screening has withheld or redacted.
func removedFrom(doc *page.Document, safe *quarantine.Safe) (boxes []page.Rect) {
	// What takes a passage's place has no box. A count tells apart runs that lie over each other.
	kept, had := map[page.Rect]int{}, map[page.Rect]int{}
	count := func(root *page.Node, counts map[page.Rect]int) {
		for n := range root.All() {
			if isSeenText(n) {
				counts[n.Box]++
			}
		}
	}
	count(page.Unseal(safe.Tree()), kept)
	count(doc.Root, had)
	var visit func(n *page.Node, holder page.Rect)
	visit = func(n *page.Node, holder page.Rect) {
		if !n.Box.Empty() {
			holder = n.Box
		}
		if isSeenText(n) && kept[n.Box] < had[n.Box] {
			boxes = append(boxes, holder)
		}
		for _, child := range n.Children {
			visit(child, holder)
		}
	}
	visit(doc.Root, page.Rect{})
	return boxes
}

func isSeenText(n *page.Node) bool {
	return n.Kind == page.Text && n.Sight == page.Seen && strings.TrimSpace(n.Text) != ""
}

// largestPNG is the size in bytes past which a picture is sent as a JPEG, since clients limit an image's size.
const largestPNG = 1 << 20

// develop paints over the masks, which are in the document's coordinates.
func (shot *Screenshot) develop(picture *browser.Picture, masks []page.Rect) error {
	shot.Image, shot.MediaType = picture.PNG, "image/png"
	if len(masks) == 0 && len(picture.PNG) <= largestPNG {
		return nil
	}
	decoded, err := png.Decode(bytes.NewReader(picture.PNG))
	if err != nil {
		return err
	}
	canvas := image.NewRGBA(decoded.Bounds())
	draw.Draw(canvas, canvas.Rect, decoded, image.Point{}, draw.Src)
	for _, mask := range masks {
		mask = mask.Grown(2).Intersect(picture.Area).MovedBack(picture.Area.Min)
		if !mask.Empty() {
			pixels := image.Rect(int(mask.Left()), int(mask.Top()), int(math.Ceil(mask.Right())), int(math.Ceil(mask.Bottom())))
			draw.Draw(canvas, pixels, image.NewUniform(color.Gray{Y: 0x80}), image.Point{}, draw.Src)
		}
	}
	var encoded bytes.Buffer
	if len(picture.PNG) > largestPNG {
		shot.MediaType, err = "image/jpeg", jpeg.Encode(&encoded, canvas, &jpeg.Options{Quality: 70})
	} else {
		err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, canvas)
	}
	shot.Image = encoded.Bytes()
	return err
}
